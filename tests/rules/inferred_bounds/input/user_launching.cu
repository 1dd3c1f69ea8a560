#include "library.cuh"
void run(float* p) { scale_kernel<<<1, 512>>>(p); }
