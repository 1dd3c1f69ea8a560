#include <ctime>

struct Timer {
    __device__ int clock() const;
};

__global__ void kernel(long long* out, Timer timer) {
    out[0] = clock64();
    out[1] = clock();
    out[2] = timer.clock();
}

__host__ __device__ long on_both() { return clock(); }

long on_host() { return clock() + std::clock(); }
