#include "declared.h"
__global__ void kernel() {}
