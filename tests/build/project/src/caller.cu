#include <stdio.h>

__device__ int twice(int value);

__global__ void call(int *value) { *value = twice(*value); }

int main() { puts(cudaGetErrorName(cudaSuccess)); }
