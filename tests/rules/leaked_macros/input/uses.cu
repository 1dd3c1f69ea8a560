#include <cuda_runtime.h>

// HIP's headers leave macros of these names, which a header takes back.
constexpr unsigned MASK1 = 0x0f;
enum Register { HW_ID, XCC_ID };
