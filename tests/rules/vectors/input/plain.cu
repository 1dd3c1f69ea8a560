__global__ void kernel(float4* out) { *out = {1}; }
