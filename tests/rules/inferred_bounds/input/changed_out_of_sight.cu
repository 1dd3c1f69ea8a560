// No kernel is bounded: each size changes where the function does not plainly show it.
#include <functional>
#include <sstream>
#include <utility>
__device__ void swap(float* a, float* b) { float t = *a; *a = *b; *b = t; }
static __global__ void k_own_swap(int* o) { *o = 1; }
void own_swap(int* o) { int t = 32, blocks = 128; std::swap(t, blocks); k_own_swap<<<blocks, t>>>(o); }
void tune(int& x) { x = 128; }
#define TUNE() tune(threads)
static __global__ void k_macro_passes(int* o) { *o = 1; }
void macro_passes(int* o) { int threads = 32; TUNE(); k_macro_passes<<<1, threads>>>(o); }
#define READ(s) s >> nt
static __global__ void k_macro_reads(int* o) { *o = 1; }
void macro_reads(int* o) { int nt = 32; std::istringstream s("128"); READ(s); k_macro_reads<<<1, nt>>>(o); }
#define BLOCK width
static __global__ void k_macro_names(int* o) { *o = 1; }
void macro_names(int* o) { int width = 32; BLOCK = 128; k_macro_names<<<1, width>>>(o); }
using IntRef = int&;
void grow(IntRef x) { x = 128; }
static __global__ void k_ref_parameter(int* o) { *o = 1; }
void ref_parameter(int* o) { int t = 32; grow(t); k_ref_parameter<<<1, t>>>(o); }
static __global__ void k_ref_variable(int* o) { *o = 1; }
void ref_variable(int* o) { int t = 32; IntRef r = t; r = 128; k_ref_variable<<<1, t>>>(o); }
static __global__ void k_ref_wrapper(int* o) { *o = 1; }
void ref_wrapper(int* o) { int t = 32; std::reference_wrapper<int> r = t; r.get() = 128; k_ref_wrapper<<<1, t>>>(o); }
static __global__ void k_second_declarator(int* o) { *o = 1; }
void second_declarator(int* o) { int t = 32; int z = 0, &r = t; r = 128 + z; k_second_declarator<<<1, t>>>(o); }
static __global__ void k_forwarding(int* o) { *o = 1; }
void forwarding(int* o) { int t = 32; auto&& r = t; r = 128; k_forwarding<<<1, t>>>(o); }
static __global__ void k_returned_ref(int* o) { *o = 1; }
void returned_ref(int* o) { int t = 32; auto f = [&]() -> int& { return t; }; f() = 128; k_returned_ref<<<1, t>>>(o); }
struct Archive { void operator<<(int& x) { x = 128; } };
static __global__ void k_own_operator(int* o) { *o = 1; }
void own_operator(int* o) { int t = 32; Archive ar; ar << t; k_own_operator<<<1, t>>>(o); }
static __global__ void k_brace_capture(int* o) { *o = 1; }
void brace_capture(int* o) { const int t = 32; [o, t{128}] { k_brace_capture<<<1, t>>>(o); }(); }
#define TILE 16, 8
template <int X, int Y> __global__ void k_tile(int* o) { *o = 1; }
void tile(int* o) { k_tile<TILE><<<1, dim3(TILE)>>>(o); }
