#include <cuda_runtime.h>

// Two labels become one value. They share their code, so nothing is lost.
int shared(int code) {
    switch (code) {
    case cudaErrorMemoryAllocation:
    case CUDA_ERROR_OUT_OF_MEMORY:
        return 1;
    }
    return 0;
}

// Here the second has code of its own, which is reported.
int apart(int code) {
    switch (code) {
    case cudaSuccess: return 1;
    case CUDA_SUCCESS: return 2;
    }
    return 0;
}

// A macro makes the whole case.
#define NAME(code) case code: return #code
const char* name(int code) {
    switch (code) {
    NAME(cudaErrorInvalidValue);
    NAME(CUDA_ERROR_INVALID_VALUE);
    }
    return "";
}

// Kept: labels in different switches, and in arms that exclude each other.
int kept(int a, int b) {
    switch (a) {
    case cudaSuccess:
        switch (b) { case CUDA_SUCCESS: return 1; }
#ifdef DRIVER
    case CUDA_ERROR_NOT_READY:
#else
    case cudaErrorNotReady:
#endif
        return 2;
    }
    return 0;
}
