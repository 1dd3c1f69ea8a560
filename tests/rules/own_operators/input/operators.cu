#include <cuda_fp16.h>

// HIP has operators for vectors and halves, so the project's are marked.
__device__ float3 operator+(float3 a, float3 b) { return a; }
__device__ float4& operator*=(float4& a, const float b) { return a; }
__device__ int2 operator*(int a, const int2& b);
__device__ bool operator<(const __half& a, const __half& b) { return true; }
struct Friendly { friend __device__ uint2 operator-(uint2 a); };

// Left alone: the project's own types, a template, and members.
struct Vector {
    Vector operator+(float3 other);
    float operator()(float3 point);
    operator float3();
};
Vector Vector::operator+(float3 other) { return *this; }
Vector operator*(float3 a, Vector b) { return b; }
template <int N> __device__ float2 operator/(float2 a, float2 b) { return a; }

// Left alone: a call by name.
__device__ float3 twice(float3 a) { return operator+(a, a); }

// A macro's type counts, unless the file only gives it classes of its own.
struct Own { float x; };
#define SUBTRACT(T) __device__ T operator-(T a, T b);
#define DIVIDE(T) __device__ T operator/(T a, T b);
SUBTRACT(Own)
DIVIDE(float4)

HOST_DEVICE float4 operator%(volatile float4& a, float b);
