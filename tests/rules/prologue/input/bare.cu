// nvcc includes its runtime unasked, so the prologue must.
__global__ void kernel() {}
