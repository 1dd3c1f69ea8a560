// Without torch's header in sight, the helper may be anyone's. It is only reported.
__device__ float first(float x) { return WARP_SHFL(x, 0); }
