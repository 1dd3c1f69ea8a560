#ifdef __HIP_PLATFORM_AMD__
#include "plain_64.h"
#endif
__device__ int first(int x) { return __shfl_sync(~0u, x, 0); }
