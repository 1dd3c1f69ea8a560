#include <cuda_profiler_api.h>
int main() { return cudaProfilerStart() != cudaSuccess || cudaProfilerStop() != cudaSuccess || cudaGetLastError(); }
