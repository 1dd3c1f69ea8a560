// No function here may get the native layout.
#include <mma.h>
#define LANE threadIdx.x
#define FIRST_LANES if (threadIdx.x < 4)
#define RESCALE alpha = out[threadIdx.x]
#define CLEAR c.x[0] = 0
using namespace nvcuda::wmma;
using A = fragment<matrix_a, 16, 16, 16, half, row_major>;
using B = fragment<matrix_b, 16, 16, 16, half, col_major>;
using Sums = fragment<accumulator, 16, 16, 16, float>;
template <class T> __device__ void change(T&);
__device__ float own(float);
__device__ Sums everyones;

__device__ void given(Sums& c) { A a; B b; mma_sync(c, a, b, c); }
__device__ Sums returned() { A a; B b; Sums c; mma_sync(c, a, b, c); return c; }
__device__ void by_parameter(float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    for (int i = 0; i < c.num_elements; i++) c.x[i] *= alpha; }
__global__ void by_position(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    if (threadIdx.x == 0) *out = c.x[0]; }
__global__ void by_index(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    for (int i = 0; i < c.num_elements; i++) c.x[i] += i; }
__global__ void by_subscript(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    Sums more[8]; for (int i = 0; i < c.num_elements; i++) c.x[i] = more[i].x[i]; mma_sync(more[0], a, b, c); }
__global__ void by_lane(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    for (int i = 0; i < c.num_elements; i++) c.x[i] *= threadIdx.x; }
__global__ void by_memory(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    for (int i = 0; i < c.num_elements; i++) c.x[i] *= out[0]; }
__global__ void by_variable(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    const float row = threadIdx.x / 4; for (int i = 0; i < c.num_elements; i++) c.x[i] *= row; }
__global__ void by_later_value(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    float s = 1; for (int k = 0; k < 2; k++) { for (int i = 0; i < c.num_elements; i++) c.x[i] *= s; s = out[threadIdx.x]; } }
__global__ void by_reference(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    float& r = alpha; r = threadIdx.x; for (int i = 0; i < c.num_elements; i++) c.x[i] *= alpha; }
__global__ void by_callee(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    change(alpha); for (int i = 0; i < c.num_elements; i++) c.x[i] *= alpha; }
__global__ void by_macro(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    for (int i = 0; i < c.num_elements; i++) c.x[i] *= LANE; }
__global__ void by_hidden_change(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    RESCALE; for (int i = 0; i < c.num_elements; i++) c.x[i] *= alpha; }
__global__ void by_function(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    for (int i = 0; i < c.num_elements; i++) c.x[i] = own(c.x[i]); }
__global__ void some_elements(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    for (int i = 1; i < c.num_elements; i++) c.x[i] = 0; }
__global__ void some_lanes(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    if (threadIdx.x < 4) for (int i = 0; i < c.num_elements; i++) c.x[i] = 0; }
__global__ void some_lanes_in_braces(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    if (threadIdx.x < 4) { for (int i = 0; i < c.num_elements; i++) c.x[i] = 0; } }
__global__ void some_lanes_by_macro(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    FIRST_LANES { for (int i = 0; i < c.num_elements; i++) c.x[i] = 0; } }
__global__ void some_turns(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    for (int k = 0; k < threadIdx.x; k++) for (int i = 0; i < c.num_elements; i++) c.x[i] *= 2; }
__global__ void skipped_turns(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    for (int k = 0; k < 2; k++) { if (threadIdx.x) continue; for (int i = 0; i < c.num_elements; i++) c.x[i] *= 2; } }
__global__ void in_a_lambda(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    auto clear = [&] { for (int i = 0; i < c.num_elements; i++) c.x[i] = 0; }; if (threadIdx.x) clear(); }
__global__ void summed(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    for (int i = 0; i < c.num_elements; i++) alpha += c.x[i]; }
__global__ void into_an_operand(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    for (int i = 0; i < c.num_elements; i++) a.x[i] = c.x[i]; }
__global__ void from_integers(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    fragment<accumulator, 16, 16, 16, int> n; fill_fragment(n, 1); for (int i = 0; i < c.num_elements; i++) c.x[i] = n.x[i]; }
__global__ void filled_by_lane(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    fill_fragment(c, threadIdx.x); }
__global__ void filled_by_some(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    if (threadIdx.x) fill_fragment(c, 0); }
__global__ void passed_on(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    change(c); }
__global__ void cast(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    *reinterpret_cast<float*>(&c) = 0; }
__global__ void copied(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    auto d = c; store_matrix_sync(out, d, 16, mem_row_major); }
__global__ void referred_to(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    Sums& d = *(Sums*)out; mma_sync(d, a, b, c); }
__global__ void shared(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    __shared__ Sums d; mma_sync(d, a, b, c); }
__global__ void global(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    mma_sync(everyones, a, b, c); }
__global__ void hidden(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    CLEAR; }
__global__ void in_assembly(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    asm("" : "+f"(c.x[0])); }
#define ONLY_IF(x) if (x)
__global__ void hidden_branch(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    ONLY_IF(threadIdx.x < 4) for (int i = 0; i < c.num_elements; i++) c.x[i] = 0; }
#define OWN_SCALE const float scale = threadIdx.x
__global__ void hidden_variable(float* out, const float scale) { A a; B b; Sums c; mma_sync(c, a, b, c);
    { OWN_SCALE; for (int i = 0; i < c.num_elements; i++) c.x[i] *= scale; } }
__global__ void captured(float* out, const float s) { A a; B b; Sums c;
    [&, s = threadIdx.x] { mma_sync(c, a, b, c); for (int i = 0; i < c.num_elements; i++) c.x[i] *= s; }(); }
using Factor = FactorOfLane;
__global__ void constructed(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    for (int i = 0; i < c.num_elements; i++) c.x[i] *= Factor(1); }
__global__ void in_a_container(float* out, float alpha) { A a; B b;
    std::array<fragment<accumulator, 16, 16, 16, float>, 2> c; mma_sync(c[0], a, b, c[0]); }

// But this one does, so the others differ only by what they do.
__global__ void alike(float* out, float alpha) { A a; B b; Sums c; mma_sync(c, a, b, c);
    for (int i = 0; i < c.num_elements; i++) c.x[i] *= alpha; }
