// No kernel is bounded, because some launch may be larger than it looks. Where only the unit can tell, a mark stays off.
#include "sizes.h"
static __global__ void k1() {}
static __global__ void k2() {}
static __global__ void k3() {}
static __global__ void k4() {}
static __global__ void k5() {}
static __global__ void k6() {}
static __global__ void k7() {}
static __global__ void k8() {}
static __global__ void k9() {}
static __global__ void k10() {}
static __global__ void k11() {}
static __global__ void k12() {}
static __global__ void k13() {}
static __global__ void k14() {}
static __global__ void k15() {}
static __global__ void k16() {}
static __global__ void k17() {}
static __global__ void k18() {}
static __global__ void k19() {}
static __global__ void k20() {}
template <int a, int b, int c = 0> __global__ void shifted() {}
template <int a, int b> __global__ void swapped() {}
#ifndef __CUDA_ARCH__
const int by_pass = 512;
#else
const int by_pass = 64;
#endif
#ifdef SMALL
#define SOMETIMES 64
#endif
#define REDEFINED 64
#define CONFIG 1, 512
#define UNBRACKETED 512 - 256
#define TWO 1, 2
#define WITH_GRID(grid) k14<<<grid, 64>>>()
#define LATE() k15<<<1, REDEFINED>>>()
#define DEFINE_RUNNER void runner(int shadowed) { k16<<<1, shadowed>>>(); }
const int shadowed = 64, switched = 64, captured = 64;
DEFINE_RUNNER

void run(int n) {
    k1<<<1, 64>>>(), k1<<<1, n>>>();
    k2<<<1, OVERRIDABLE>>>();
    k3<<<1, SOMETIMES>>>();
    k4<<<1, by_pass>>>();
    k5<<<1, 2 * warpSize>>>();
    for (int looped = 64; n--; looped *= 2) k6<<<1, looped>>>();
    int passed = 64, aliased = 64, grown = 64, read = 64;
    choose(passed);
    k7<<<1, passed>>>();
    int& alias = aliased;
    alias = 512;
    k8<<<1, aliased>>>();
    GROW();
    k9<<<1, grown>>>();
    std::cin >> read;
    k10<<<1, read>>>();
    dim3 block(64);
    while (n--) {
        k11<<<1, block>>>();
        block.y = 8;
    }
    k12<<<CONFIG, 64>>>();
    k13<<<1,
#ifdef LARGE
          8 *
#endif
          64>>>();
    WITH_GRID(CONFIG);
#undef REDEFINED
#define REDEFINED 512
    LATE();
    SIZE_SWITCH(n, switched, [&] { k17<<<1, switched>>>(); });
    [captured = 512] { k18<<<1, captured>>>(); }();
    k19<<<1, 1>>>();
    k20<<<1, 2 * UNBRACKETED>>>();
    shifted<TWO, OVERRIDABLE><<<1, OVERRIDABLE>>>();
    swapped<OVERRIDABLE, 1><<<1, OVERRIDABLE>>>(), swapped<1, OVERRIDABLE><<<1, OVERRIDABLE>>>();
}
