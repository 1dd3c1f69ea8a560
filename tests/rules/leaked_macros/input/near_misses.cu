#include <cuda_runtime.h>

// Other names, and MASK1 in a comment.
constexpr unsigned MASK3 = 0x0f, MASK10 = 0xf0;

// Code for ROCm may mean HIP's macro.
#ifdef __HIP_PLATFORM_AMD__
int id = HW_ID;
#endif
