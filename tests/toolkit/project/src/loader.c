// Loads the module that its argument names, from the file and from its text.
#include <cuda.h>
#include <stdio.h>

#define TRY(call) \
    if ((call) != CUDA_SUCCESS) return printf("%s failed\n", #call), 1

int main(int count, char** arguments) {
    static char text[1 << 20];
    CUcontext context;
    CUmodule modules[2];
    CUfunction add;
    CUdeviceptr there;
    int sum = 0, term = 21;
    void* parameters[] = {&there, &term};
    TRY(cuInit(0));
    TRY(cuDevicePrimaryCtxRetain(&context, 0));
    TRY(cuCtxSetCurrent(context));
    TRY(cuModuleLoad(&modules[0], arguments[count - 1]));
    if (!fread(text, 1, sizeof text - 1, fopen(arguments[count - 1], "r"))) return 2;
    TRY(cuModuleLoadData(&modules[1], text));
    TRY(cuMemAlloc(&there, sizeof sum));
    TRY(cuMemcpyHtoD(there, &sum, sizeof sum));
    for (int i = 0; i < 2; ++i) {
        TRY(cuModuleGetFunction(&add, modules[i], "add"));
        TRY(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, NULL, parameters, NULL));
    }
    // The same once more, as drivers before CUDA 4 did it.
    TRY(cuFuncSetBlockShape(add, 1, 1, 1));
    TRY(cuParamSetv(add, 0, &there, sizeof there));
    TRY(cuParamSeti(add, sizeof there, 100));
    TRY(cuParamSetSize(add, sizeof there + sizeof term));
    TRY(cuLaunchGrid(add, 2, 3));
    TRY(cuMemcpyDtoH(&sum, there, sizeof sum));
    printf("sum %d\n", sum);
    return 0;
}
