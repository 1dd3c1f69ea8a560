#include <cstdio>
#include <cuda.h>

// Reported: the program means to go on after a failed assert.
bool has_failed() { return cudaDeviceSynchronize() == cudaErrorAssert; }
void recover(CUresult result) {
    switch (result) {
        case CUDA_ERROR_ASSERT: puts("recovering"); break;
        default: break;
    }
}

// Not reported: the code is only named.
const char* name(cudaError_t error) {
    switch (error) {
        case cudaErrorAssert: return "cudaErrorAssert";
        default: return "another";
    }
}
bool is_sticky(cudaError_t error) {
    return error == cudaErrorAssert || error == cudaErrorIllegalAddress || error == cudaErrorLaunchFailure ||
           error == cudaErrorLaunchTimeout || error == cudaErrorECCUncorrectable;
}
