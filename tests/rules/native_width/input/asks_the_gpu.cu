// The compiler's own width.
__device__ int last(int x) { return __shfl_sync(~0u, x, __builtin_amdgcn_wavefrontsize() - 1); }
