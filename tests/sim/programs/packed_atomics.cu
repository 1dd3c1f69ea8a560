// Atomic additions of pairs of halves, by every spelling and in both kinds of memory.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "sim.h"

template <class Pair>
struct Function {
    static __device__ unsigned add(unsigned* address, unsigned bits) {
        Pair value;
        memcpy(&value, &bits, 4);
        Pair old = atomicAdd(reinterpret_cast<Pair*>(address), value);
        memcpy(&bits, &old, 4);
        return bits;
    }
};

struct HalfInstruction {
    static __device__ unsigned add(unsigned* address, unsigned bits) {
        asm volatile("atom.add.noftz.f16x2 %0, [%1], %0;" : "+r"(bits) : "l"(address) : "memory");
        return bits;
    }
};

struct BrainInstruction {
    static __device__ unsigned add(unsigned* address, unsigned bits) {
        asm volatile("atom.add.noftz.bf16x2 %0, [%1], %0;" : "+r"(bits) : "l"(address) : "memory");
        return bits;
    }
};

// Each number is a pair's bits.
struct Sum {
    unsigned before, added, after;
};

template <class Way>
__global__ void add_once(Sum sum, unsigned* global) {
    __shared__ unsigned shared;
    *global = shared = sum.before;
    CHECK_EQ(Way::add(global, sum.added), sum.before);
    CHECK_EQ(Way::add(&shared, sum.added), sum.before);
    CHECK_EQ(*global, sum.after);
    CHECK_EQ(shared, sum.after);
}

template <class Way>
__global__ void add_in_all_threads(unsigned added, unsigned* global) {
    Way::add(global, added);
}

template <class Way, int count>
void check(const Sum (&sums)[count], Sum of_128_threads) {
    unsigned global;
    for (Sum sum : sums) add_once<Way><<<1, 1>>>(sum, &global);
    global = of_128_threads.before;
    add_in_all_threads<Way><<<2, 64>>>(of_128_threads.added, &global);
    CHECK_EQ(global, of_128_threads.after);
}

int main() {
    // Subnormals; ties, which go to even; zeros of both signs; overflow and cancellation.
    const Sum halves[] = {{0x00010401, 0x00028400, 0x00030001},
                          {0x3c003c01, 0x10001000, 0x3c003c02},
                          {0x80008000, 0x80000000, 0x80000000},
                          {0x7bff3c00, 0x7bffbc00, 0x7c000000}};
    const Sum brains[] = {{0x00010081, 0x00028080, 0x00030001},
                          {0x3f803f81, 0x3b803b80, 0x3f803f82},
                          {0x80008000, 0x80000000, 0x80000000},
                          {0x7f7f3f80, 0x7f7fbf80, 0x7f800000}};
    // 1 and -2, to 128 and -256.
    const Sum many_halves = {0, 0x3c00c000, 0x5800dc00}, many_brains = {0, 0x3f80c000, 0x4300c380};
    check<Function<__half2>>(halves, many_halves);
    check<HalfInstruction>(halves, many_halves);
    check<Function<__nv_bfloat162>>(brains, many_brains);
    check<BrainInstruction>(brains, many_brains);
}
