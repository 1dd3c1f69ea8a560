// nvcc sees these too, so they are no choice for ROCm.
#include "plain_64.h"
#define WAVE_SIZE 64
__device__ int first(int x) { return __shfl_sync(~0u, x, 0); }
