// Atomics, hinted loads and stores, address spaces, and the overloads that must sit beside HIP's and a project's own.
#include <cuda_bf16.h>
#include <cuda_pipeline.h>

#include <algorithm>

#include "sim.h"

struct Totals {
    __half half[3];
    nv_bfloat16 bfloat;
    __half2 halves;
    nv_bfloat162 bfloats;
    float4 four;
    unsigned short ticket[2];
    long long mask;
    unsigned counter, wrapped;
    int highest;
};

__global__ void add(Totals* totals) {
    atomicAdd(&totals->half[threadIdx.x % 2], __float2half(1));
    atomicAdd(&totals->bfloat, 1.f);
    atomicAdd(&totals->halves, __floats2half2_rn(1, -2));
    atomicAdd(&totals->bfloats, __floats2bfloat162_rn(1, 0.5f));
    float4 before = atomicAdd_block(&totals->four, make_float4(1, 2, 3, 4));
    CHECK(before.x < blockDim.x);
    for (unsigned short seen = 0, old; (old = atomicCAS(&totals->ticket[1], seen, seen + 1)) != seen;) seen = old;
    atomicOr(&totals->mask, 1ll << threadIdx.x % 64);
    atomicSub_block(&totals->counter, 2);
    atomicInc_system(&totals->wrapped, 99);
    atomicMax_block(&totals->highest, int(threadIdx.x));
    __nanosleep(200);
}

template <class T> __device__ void round_trip(T value) {
    T slots[4];
    __stwb(slots, value), __stcg(slots + 1, value), __stcs(slots + 2, value), __stwt(slots + 3, value);
    for (const T& slot : slots) {
        for (T loaded : {__ldg(&slot), __ldca(&slot), __ldcg(&slot), __ldcs(&slot), __ldlu(&slot), __ldcv(&slot)})
            for (size_t i = 0; i < sizeof(T); i++) CHECK_EQ(((char*)&loaded)[i], ((char*)&value)[i]);
    }
}

__global__ void load_and_store(const __grid_constant__ int4 input, const int* global) {
    round_trip('x'), round_trip(2.5), round_trip(input), round_trip(make_ushort4(1, 2, 3, 4));
    round_trip(__float2half(3)), round_trip(__float2bfloat16(3)), round_trip(__floats2bfloat162_rn(1, 2));

    __shared__ __align__(16) int shared[8];
    CHECK(__isShared(shared) && !__isGlobal(shared) && __isGlobal(global) && !__isShared(global));
    unsigned offset = __cvta_generic_to_shared(shared);
    CHECK(__cvta_shared_to_generic(offset + 4) == shared + 1);

    __pipeline_memcpy_async(shared, global, 16);
    __pipeline_memcpy_async(shared + 4, global, 16, 8);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    CHECK(shared[3] == 4 && shared[5] == 2 && shared[6] == 0 && shared[7] == 0);
}

template <class Want, class Got> __host__ __device__ bool is(Got got, Want want) { return std::is_same<Got, Want>::value && got == want; }
__host__ __device__ void overloads() {
    CHECK(is(max(0.5, 1.5f), 1.5) && is(min(0.25f, 0.5f), 0.25f) && is(max(NAN, 2.0), 2.0) && is(min(3, 4), 3));
    CHECK(is(max(3000000000u, 1), 3000000000u) && is(min(-1, 5u), 5u) && is(min(size_t(1) << 40, size_t(1) << 41), size_t(1) << 40));
    CHECK(is(min(uint8_t(7), 9u), 7u) && is(max(short(-1), 2), 2) && is(max(~0ull - 1, 1ll), ~0ull - 1));
    CHECK(is(umin(-1, 2), 2u) && is(llmax(1ll << 40, 2), 1ll << 40) && is(ullmin(-1, 2), 2ull));
    CHECK(is(rsqrt(4.f), 0.5f) && is(rsqrtf(4), 0.5f) && is(rsqrt(4.0), 0.5) && is(normcdf(0.f), 0.5f));
    CHECK(alignof(double4_16a) == 16 && alignof(ulong4_32a) == 32 && make_longlong4_32a(1, 2, 3, 4).w == 4);
    CHECK(sizeof(float3) == 12 && alignof(float3) == 4 && alignof(float4) == 16 && alignof(short2) == 4);
    constexpr __half_raw lowest = {0xfc00};
    __half assigned;
    assigned = lowest;
    __half_raw raw = assigned;
    CHECK(__half2float(lowest) == -INFINITY && raw.x == 0xfc00);
    using namespace std;
    CHECK(min(2l, 3l) == 2);
}
__global__ void device_overloads() {
    overloads();
    float sine, cosine;
    sincospi(0.5f, &sine, &cosine);
    CHECK(sine == 1 && cosine == 0 && is(exp10(2.f), 100.f));
}

// What CUDA lacks, a project may add.
struct Own { int value; };
__device__ int atomicAdd(Own* own, int) { return own->value; }
template <class T> __device__ int __ldcs(const T* const* pointer) { return 7; }
template <class A> __host__ __device__ A min(A a, Own) { return a; }
__global__ void own_overloads() {
    Own own = {5};
    const Own* pointer = &own;
    CHECK(atomicAdd(&own, 1) == 5 && __ldcs(&pointer) == 7 && min(9, own) == 9);
}

int main() {
    Totals totals = {};
    add<<<1, 128>>>(&totals);
    CHECK(float(totals.half[0]) == 64 && float(totals.half[1]) == 64 && float(totals.half[2]) == 0 && float(totals.bfloat) == 128);
    CHECK(__high2float(totals.halves) == -256 && __low2float(totals.bfloats) == 128 && __high2float(totals.bfloats) == 64);
    CHECK(totals.four.x == 128 && totals.four.w == 512 && totals.ticket[0] == 0 && totals.ticket[1] == 128);
    CHECK(totals.mask == -1 && totals.counter == -256u && totals.wrapped == 28 && totals.highest == 127);

    alignas(16) static const int global[] = {1, 2, 3, 4};
    load_and_store<<<1, 1>>>(make_int4(5, 6, 7, 8), global);
    overloads();
    CHECK(__half_as_ushort(__hmax(__half(0.f), __half(-0.f))) == 0 && std::signbit(float(__hmin(__half(-0.f), __half(0.f)))));
    device_overloads<<<1, 1>>>();
    own_overloads<<<1, 1>>>();
}
