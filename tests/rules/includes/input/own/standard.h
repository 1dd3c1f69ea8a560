#if __CUDACC_VER_MAJOR__ >= 13
#define BY_RELEASE(name) <cccl/cuda/std/name>
#else
#define BY_RELEASE(name) <cuda/std/name>
#endif

// These come to different headers.
#ifdef ON_HOST
#define BY_FLAG(name) <name>
#else
#define BY_FLAG(name) <cuda/std/name>
#endif
