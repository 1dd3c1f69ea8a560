#include "user_bounded.cu"
void more(float* p) { scale_kernel<<<1, 512>>>(p); }
