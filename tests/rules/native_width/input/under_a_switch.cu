// The evidence counts only if the build defines the switch.
__device__ int first(int x) {
#ifdef USE_ROCM
    return __shfl(x, 0, 64);
#else
    return __shfl_sync(~0u, x, 0);
#endif
}
