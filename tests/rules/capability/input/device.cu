#include <cuda_runtime.h>

// Known as properties by the declaration, or by the name.
int read(const cudaDeviceProp& gpu, cudaDeviceProp* all, Context& context) {
    int sum = gpu.major * 10 + gpu.minor;
    sum += all->major + all[1].minor;
    sum += context.deviceProps.major;
    sum += (int)(*all).major;
    return sum + get_properties<0>()->major;
}

// A value that is set here would not be read back.
void set(cudaDeviceProp& wanted) { wanted.major = 7; }

// Left alone: another type's members, a method, and a plain variable.
int other(Version version, Table properties, int major) { return version.major + properties.minor() + major; }

// Code for ROCm means the GPU's real number.
#ifdef __HIP_PLATFORM_AMD__
int family(cudaDeviceProp& gpu) { return gpu.major; }
#endif

// A class's own member may be private, and so is left alone.
class Release { int major; int number() const { return this->major + (*this).major; } };

// These compare, so the object is only what is in brackets.
int compared(int n, cudaDeviceProp* gpu) { return n < 1 ? 0 : n > (*gpu).major; }
