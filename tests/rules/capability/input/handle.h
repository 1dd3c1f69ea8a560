#include <cuda_runtime.h>

class Handle {
    cudaDeviceProp device_;
    Version version_;
    int level() const;
};
