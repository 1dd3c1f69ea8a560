// A comment may name scale_kernel.
#include "library.cuh"
void run(float* p) { scale(p); }
