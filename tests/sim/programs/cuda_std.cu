// cuda::std, cuda::atomic, barriers and pipelines, in kernels and on the host.
#include <cooperative_groups.h>
#include <cuda_bf16.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/cmath>
#include <cuda/functional>
#include <cuda/pipeline>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/cmath>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/optional>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>

#include "sim.h"

static_assert(cuda::std::is_same_v<cuda::std::remove_cvref_t<const int&>, cuda::std::int32_t>);
static_assert(::cuda::std::numeric_limits<int64_t>::lowest() == INT64_MIN);
static_assert(cuda::std::tuple_size<cuda::std::array<int, 3>>::value == 3 && cuda::ceil_div(7, 2) == 4 && cuda::round_up(7, 4) == 8);

__host__ __device__ void containers() {
    cuda::std::array<int, 3> three = {1, 2, 3}, other{};
    other.fill(9);
    cuda::std::swap(three, other);
    auto [first, second, third] = other;
    CHECK(three[2] == 9 && first + second + third == 6 && three != other && cuda::std::get<1>(other) == 2);

    int number = 0;
    float real = 0;
    cuda::std::tuple<int, float> both = cuda::std::make_tuple(1, 2.5f), copy;
    copy = both;
    cuda::std::tie(number, real) = copy;
    CHECK(number == 1 && real == 2.5f && copy == both);
    cuda::std::pair<int, float> pair{3, 4.f};
    pair = cuda::std::make_pair(5, 6.f);
    cuda::std::tie(number, cuda::std::ignore) = pair;
    auto [a, b, c, d] = cuda::std::tuple_cat(both, pair);
    CHECK(number == 5 && a + b + c + d == 14.5f && cuda::std::apply([](int x, float y) { return x * y; }, pair) == 30);
    CHECK(cuda::std::get<0>(cuda::std::make_tuple(7)) == 7 && cuda::std::exchange(number, 8) == 5 && number == 8);

    cuda::std::span all(other);
    cuda::std::span<const int> tail = all.subspan<1>(), none(other.data(), 0);
    CHECK(all.extent == 3 && tail.size() == 2 && tail.front() == 2 && tail.last(1)[0] == 3 && none.empty());

    cuda::std::optional<int> maybe;
    CHECK(!maybe && maybe.value_or(4) == 4 && maybe == cuda::std::nullopt);
    maybe = 6;
    CHECK(maybe.value() == 6 && maybe == cuda::std::make_optional(6) && maybe == 6 && maybe.emplace(7) == 7);
    maybe = cuda::std::nullopt;
    CHECK(!maybe.has_value());
    maybe = 3;
    cuda::std::optional<long> wider = maybe;
    maybe = {};
    CHECK(*wider == 3 && !maybe && maybe < wider);

    cuda::std::tuple deduced(1, 2.5);
    cuda::std::tuple<long, double> converted = deduced;
    cuda::std::pair<int2, int> braced = {{1, 2}, 3};
    cuda::std::array listed{4, 5};
    CHECK(cuda::std::get<long>(converted) == 1 && braced.first.y == 2 && listed.back() == 5 && cuda::std::pair(1, 2) < cuda::std::pair(1, 3));
}

template <class T> __host__ __device__ void half_limits(float largest, float smallest, float epsilon) {
    typedef cuda::std::numeric_limits<T> limits;
    CHECK(float(limits::max()) == largest && float(limits::lowest()) == -largest && float(limits::min()) == smallest);
    CHECK(float(limits::epsilon()) == epsilon && float(limits::infinity()) == INFINITY && __hisnan(limits::quiet_NaN()));
}

__host__ __device__ void numbers() {
    half_limits<__half>(65504, 0x1p-14f, 0x1p-10f);
    half_limits<__nv_bfloat16>(0x1.fep127f, 0x1p-126f, 0x1p-7f);
    CHECK(cuda::std::bit_cast<unsigned>(1.f) == 0x3f800000 && cuda::std::popcount(~0ull) == 64);
    CHECK(cuda::std::countl_zero(uint8_t(1)) == 7 && cuda::std::countr_zero(0u) == 32 && cuda::std::countl_one(0xf0000000u) == 4);
    CHECK(cuda::std::bit_ceil(5u) == 8 && cuda::std::bit_floor(5u) == 4 && cuda::std::bit_width(0u) == 0);
    CHECK(cuda::std::rotl(uint8_t(0x81), 1) == 3 && cuda::std::rotr(1u, 1) == 0x80000000 && cuda::std::rotl(5u, 0) == 5);
    CHECK(cuda::std::sqrt(9.f) == 3 && cuda::std::isnan(cuda::std::log(-1.0)));
    CHECK(cuda::maximum<>()(NAN, 2.f) == 2 && cuda::minimum<int>()(3, 4) == 3 && cuda::std::plus<>()(1, 2) == 3);
    cuda::std::complex<float> z(3, 4);
    z *= cuda::std::conj(z);
    CHECK(z.real() == 25 && cuda::std::abs(cuda::std::complex<double>(3, 4)) == 5 && (z / z).real() == 1);
}

__global__ void library() { containers(), numbers(); }

struct Counters {
    cuda::atomic<int, cuda::thread_scope_device> sum{0};
    cuda::std::atomic<unsigned char> small{0};
    cuda::atomic<const char*> cursor{nullptr};
    float real = 0;
    long long lowest = 0;
    unsigned bits = 0;
};
__host__ __device__ void count(Counters* counters, int rank) {
    counters->sum.fetch_sub(rank, cuda::memory_order_relaxed);
    counters->small++;
    counters->cursor += 2;
    cuda::atomic_ref<float, cuda::thread_scope_block>(counters->real).fetch_add(0.5f);
    cuda::atomic_ref<long long>(counters->lowest).fetch_min(-rank, cuda::std::memory_order_acq_rel);
    cuda::atomic_ref<unsigned, cuda::thread_scope_device> bits(counters->bits);
    for (unsigned old = bits.load(); !bits.compare_exchange_weak(old, old | 1u << rank % 8);) {}
    cuda::atomic_thread_fence(cuda::memory_order_seq_cst, cuda::thread_scope_device);
}
__global__ void count_in_kernel(Counters* counters) { count(counters, threadIdx.x); }

const int threads = 128, batches = 5;

// Each thread reads what one in another wavefront copied.
__global__ void staged(const int* in, int* by_barrier, int* by_pipeline) {
    auto block = cooperative_groups::this_thread_block();
    const int self = threadIdx.x, opposite = threads - 1 - self;
    __shared__ __align__(16) int tiles[2][threads];

    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    if (self == 0) init(&barrier, threads);
    block.sync();
    for (int batch = 0; batch < batches; batch++) {
        cuda::memcpy_async(block, tiles[0], in + batch * threads, sizeof tiles[0], barrier);
        barrier.wait(barrier.arrive());
        by_barrier[self] += tiles[0][opposite];
        barrier.arrive_and_wait();
    }

    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    auto pipeline = cuda::make_pipeline(block, &state);
    for (int batch = 0, fetched = 0; batch < batches; batch++) {
        for (; fetched < batches && fetched < batch + 2; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, tiles[fetched % 2], in + fetched * threads, cuda::aligned_size_t<16>(sizeof tiles[0]), pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        by_pipeline[self] += tiles[batch % 2][opposite];
        pipeline.consumer_release();
    }

    block.sync();
    cuda::pipeline<cuda::thread_scope_thread> own = cuda::make_pipeline();
    own.producer_acquire();
    cuda::memcpy_async(&tiles[0][self], in + self, sizeof(int), own);
    own.producer_commit();
    cuda::pipeline_consumer_wait_prior<0>(own);
    CHECK_EQ(tiles[0][self], in[self]);
}

int main() {
    containers(), numbers();
    library<<<1, 1>>>();

    Counters counters;
    static const char text[300] = "";
    counters.cursor = text;
    count_in_kernel<<<1, threads>>>(&counters);
    count(&counters, threads);
    CHECK(counters.sum == -64 * 129 && counters.small.load() == 129 && counters.cursor.exchange(nullptr) == text + 258);
    CHECK(counters.real == 64.5f && counters.lowest == -threads && counters.bits == 0xff);

    alignas(16) static int in[batches * threads], by_barrier[threads], by_pipeline[threads];
    for (int i = 0; i < batches * threads; i++) in[i] = sim::random(i) % 1000;
    staged<<<1, threads>>>(in, by_barrier, by_pipeline);
    for (int self = 0; self < threads; self++) {
        int want = 0;
        for (int batch = 1; batch <= batches; batch++) want += in[batch * threads - 1 - self];
        CHECK(by_barrier[self] == want && by_pipeline[self] == want);
    }
}
