#include <scale.h>

cudaError_t count_devices(int* count) { return cudaGetDeviceCount(count); }
