// The evidence may be in a header.
#include "width.h"
__device__ int first(int x) { return __shfl_sync(~0u, x, 0); }
