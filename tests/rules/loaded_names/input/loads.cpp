#include <dlfcn.h>

// NVIDIA's libraries, however far from the call they are named.
const char* libraries[] = {"libcuda.so.1", "/usr/lib/libcublas.so", "cudart64_12.dll"};

void load(void* library) {
    // Functions that ROCm exports under another name, or not at all.
    dlsym(library, "cuInit");
    dlsym(library, "cudaFuncGetParamInfo");

    // Not reported: other libraries and functions, and messages.
    dlsym(dlopen("libz.so", RTLD_NOW), "inflate");
    puts("cannot open libcuda.so");
    fail("cuInit");
    std::cerr << "cuInit";
}
