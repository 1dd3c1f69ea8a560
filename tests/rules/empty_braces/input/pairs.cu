#include <cuda_fp16.h>

__device__ void assign(half2* out, half2 tile[2][2], bool clear) {
    half2 sum, other;
    // HIP cannot tell which assignment the braces mean, so the type is named.
    sum = {};
    other = {sum.x, sum.y};
    *out = {};
    tile[0][1] = {};
    if (clear) sum = {}; else other = {};
}

__device__ void left_alone(Holder holder) {
    // Declarations.
    half2 pair = {};
    { decltype(holder.pair) pair = {}; }
    { struct { int x; } pair = {}; }

    // Another type, and a comment: pair = {};
    float2 wide;
    wide = {};
}

// The type is behind an alias, or a member's. Naming it does no harm where it is not known.
using Pair = half2;
struct Sums { Pair total; };
__device__ void indirect(Pair* one, Sums& sums, Holder holder) {
    one[0] = {};
    sums.total = {};
    holder.pair = {};
}

// Whether this is a pair cannot be told, and `row[0]` may not stand for `row[i]`.
template <class Row> __device__ void undecided(Row row, int i) { row[i] = {}; }

// `auto` may be a pair.
__device__ void deduced(void* p) { auto* out = static_cast<half2*>(p); out[1] = {}; }
