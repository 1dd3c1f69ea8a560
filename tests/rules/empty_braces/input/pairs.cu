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

    // Another type, a member of an unknown type, and a comment: pair = {};
    float2 wide;
    wide = {};
    holder.pair = {};
}
