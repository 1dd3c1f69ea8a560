#pragma once
#include <cuda_runtime.h>
#define HD __host__ __device__ inline
#define COMPARE(T, op) HD int2 operator op(T##2 a, T##2 b) { return make_int2(a.x op b.x, a.y op b.y); }
#define COMPARISONS(T) COMPARE(T, ==) COMPARE(T, !=) COMPARE(T, <)
COMPARISONS(float)
COMPARISONS(int)
// Periodic boundaries: the result is never negative.
HD int2 operator%(const int2& a, int n) { return make_int2((a.x % n + n) % n, (a.y % n + n) % n); }
HD float2 operator/(const int2& a, float s) { return make_float2(a.x / s, a.y / s); }
HD void operator*=(uchar4& c, float s) { c.x *= s; c.y *= s; c.z *= s; }
