#define PAIR(T) T##2
__global__ void kernel(PAIR(float)* out) { *out = {1}; }
