#include <cuda.h>

// The project tells the two kinds of result apart, so the driver's gets a type of its own in every file.
inline bool failed(cudaError_t result) { return result != cudaSuccess; }
inline bool failed(CUresult result) { return result != CUDA_SUCCESS; }
