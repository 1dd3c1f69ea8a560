#include "factor.h"

__device__ float times(float value) { return value * FACTOR; }
