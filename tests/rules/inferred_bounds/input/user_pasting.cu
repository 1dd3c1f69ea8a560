#include "library.cuh"
#define RUN(name) name##_##kernel<<<1, 512>>>(p)
void run(float* p) { RUN(scale); }
