// Vectors have CUDA's layout and braces, and the project's operators. With CONSTRUCTED they cannot be aggregates.
#include <cuComplex.h>
#include <stddef.h>

#include <type_traits>

#include "sim.h"

#define LAYOUT(T, size, alignment) static_assert(sizeof(T) == size && alignof(T) == alignment, #T)
#define FAMILY(name, one)              \
    LAYOUT(name##1, one, one);         \
    LAYOUT(name##2, 2 * one, 2 * one); \
    LAYOUT(name##3, 3 * one, one);     \
    LAYOUT(name##4, 4 * one, (4 * one < 16 ? 4 * one : 16))
FAMILY(char, 1);
FAMILY(ushort, 2);
FAMILY(int, 4);
FAMILY(float, 4);
FAMILY(ulonglong, 8);
FAMILY(double, 8);
static_assert(std::is_same<decltype(char4::x), signed char>::value, "");
static_assert(std::is_trivial<float4>::value && std::is_standard_layout<float4>::value, "");
static_assert(offsetof(float4, w) == 12, "");

__host__ __device__ float2 operator*(float2 a, float2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
template <class T, class = typename std::enable_if<std::is_arithmetic<T>::value>::type>
__host__ __device__ float2 operator+(const float2& z, T real) {
    return {z.x + real, z.y};
}
template <class V>
__host__ __device__ auto operator==(const V& a, const V& b) -> decltype(a.z == b.z) {
    return a.z == b.z;
}

union Packed {
    uchar4 bytes;
    unsigned word;
};
constexpr int2 origin = {3, 4};
static_assert(origin.y == 4, "");
__constant__ float3 table[2] = {{1, 2, 3}, {4}};

__host__ __device__ void check(float one) {
    float2 product = make_float2(one, 2) * make_float2(3, 4);
    CHECK(product.x == -5 && product.y == 10);
    CHECK((product + 1).y == 10 && (product + 1.0).x == -4);
    CHECK(make_int3(1, 2, 3) == make_int3(0, 0, 3));

    cuComplex real{one};
    float4 zero = {0}, two = {one, 2}, empty{};
    CHECK(real.x == 1 && real.y == 0 && zero.w == 0 && two.y == 2 && two.z == 0 && empty.x == 0);
    two = {5 * one};
    CHECK(two.x == 5 && two.y == 0);

    auto [x, y] = product;
    float float4::* member = &float4::x;
    CHECK(x == -5 && y == 10 && two.*member == 5);
    Packed packed = {{1, 2, 3, 4}};
    CHECK_EQ(packed.word, 0x04030201u);
#ifndef CONSTRUCTED
    static_assert(std::is_aggregate<float4>::value, "");
    float3 named = {.x = one, .y = 2};
    int2 flat[2] = {1, 2, 3, 4};
    CHECK(named.y == 2 && named.z == 0 && flat[1].x == 3);
#endif
}

__global__ void on_gpu(float one, volatile float4* out) {
    check(one);
    CHECK(table[1].x == 4 && table[1].y == 0);
    uint3 thread = threadIdx;
    out->w = thread.x + 7;
}

int main(int count, char**) {
    check(count);
    float4 out;
    on_gpu<<<1, 1>>>(count, &out);
    CHECK_EQ(out.w, 7);
}
