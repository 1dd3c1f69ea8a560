#include <cuda_runtime.h>
float3 origin() { return make_float3(0, 0, 0); }
