#include <cuda_runtime.h>

#include "compat.h"

__global__ void k(CUtensorMap) {}
