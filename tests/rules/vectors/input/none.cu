__global__ void kernel(float* out) { *out = 1; }
