#include <cuda_runtime.h>
struct Last { cudaError_t cudaError; cudaError_t other; };
int local(void) { cudaError_t first = 0, cudaError = 0; cudaError_t next = cudaError; return next + first; }
