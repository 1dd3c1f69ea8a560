// Code that the marks for shifts, loops, clocks and indices must leave as it was. It is built with -DN=4 -DD=3.
#include <time.h>

#include <cstddef>
#include <type_traits>

#include "sim.h"

#define LOG_SIZE 9
#define SIZE_MASK ((1 << LOG_SIZE) - 1)
#define LOW_BITS(n) ((1 << (n)) - 1)
#if SIZE_MASK != 511 || LOW_BITS(N - 1) != 7
#error
#endif
#define ADD(x)  \
    {           \
        x += 1; \
    }
#define START(t) t = clock()
#define FLAT(index) index##_flat

struct Writer {
    int written;
    __device__ Writer& operator<<(int value) { return written = value, *this; }
    template <class Other>
    __device__ Writer& operator<<(const Other&) {
        return written = -1, *this;
    }
};
struct Wide {
    long long bits;
    __device__ Wide(long long bits) : bits(bits) {}
    template <class Count, class = std::enable_if_t<std::is_integral_v<Count>>>
    __device__ Wide operator>>(Count count) const {
        return bits >> --count;
    }
};
__device__ Wide operator<<(Wide a, Wide b) { return a.bits + b.bits; }
enum Step { two = 2 };
struct Fields {
    Step step : 4;
    unsigned bits : 7;
    __device__ void push(int n) { bits <<= n; }
};

template <class Left>
__device__ auto up(Left left, int n) {
    return left << n;
}
template <class Left>
__device__ auto down(Left left, int n) {
    return left >> n;
}

__device__ void shifts(int three) {
    CHECK(up(Writer{}, three).written == 3 && up(Wide(4), three).bits == 7 && down(Wide(16), three).bits == 4);
    CHECK(int(up(std::byte(1), three)) == 8 && up(two, three) == 16 && up(1u, 29 + three) == 0);
    Fields fields = {two, 1};
    fields.push(three);
    CHECK(fields.bits == 8 && three << fields.step == 12 && three << fields.bits == 768);
    std::conditional_t<N == 4 || D == 4, int, std::remove_cv_t<float>> whole = 2.5;
    CHECK_EQ(whole, 2);
}

__device__ void loops(int* lock, int three) {
    int won = 0, after = 0, sum = 0;
    for (int i = 0; i < three; i++)
        if (atomicCAS(lock, 0, 1) == 0) ADD(won)
    after += 1;
    if (three)
        for (int i = 0; i < three; i++)
#pragma unroll
            for (int j = 0; j < N; j++) {
                if (j) sum += __shfl_sync(1, j, 0);
            }
    else
        sum = -1;
    CHECK(won == 1 && after == 1 && sum == 18);
}

__global__ void kernel(int* lock, int three) {
    shifts(three);
    loops(lock, three);
    int2 at = {threadIdx.x, three * 0.5};
    auto& block = blockIdx;
    uint3 size = blockDim;
    int threadIdx_flat = 5;
    clock_t start;
    START(start);
    CHECK(at.y == 1 && block.x == 0 && size.z == 1 && FLAT(threadIdx) == 5 && clock() >= start);
}

int main(int count, char**) {
    clock_t start;
    START(start);
    int lock = 0;
    kernel<<<1, 1>>>(&lock, count + 2);
    CHECK(clock() >= start);
}
