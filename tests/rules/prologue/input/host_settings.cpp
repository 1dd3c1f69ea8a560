// What the file sets for the system's and HIP's headers is set before ours too.
#include <cstddef>
#define CUDA_API_PER_THREAD_DEFAULT_STREAM 1
#include <cuda_runtime.h>
int ask(cudaDeviceProp* gpu) { return cudaGetDeviceProperties(gpu, 0); }
