// The optimizer takes a store of one type not to change a value of another.
#include <hip/hip_runtime.h>

#include <cstdio>

__global__ void patch(unsigned* result, int half) {
    __shared__ unsigned words[2];
    words[0] = 0;
    reinterpret_cast<unsigned short*>(words)[half] = 9;
    *result = words[0];
}

int main() {
    unsigned* result;
    if (hipMallocManaged(&result, 4)) return 3;
    patch<<<1, 1>>>(result, 0);
    if (hipDeviceSynchronize()) return 3;
    printf("read %u\n", *result);
    return *result != 9;
}
