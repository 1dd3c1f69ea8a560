#include "check.h"

// The driver's calls and codes are wrapped, and the runtime's are not.
bool start(CUdevice* device) {
    CUresult result = cuInit(0);
    if (result == CUDA_ERROR_NO_DEVICE) return false;
    return !failed(cuDeviceGet(device, 0)) && !failed(cudaFree(0));
}

// Only renamed: an address, and the name in a condition.
auto address = &cuInit;
#ifdef CUDA_SUCCESS
#endif
