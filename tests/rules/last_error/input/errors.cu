#include <cstdlib>

__global__ void kernel() {}
#define CHECK(call) do { if ((call) != cudaSuccess) abort(); } while (0)
#define CHECK_LAST() CHECK(cudaGetLastError())

// Reported: a call that succeeds hides the error of an unchecked one.
bool after_wait(void** p) {
    cudaMalloc(p, ~size_t(0));
    cudaDeviceSynchronize();
    return cudaGetLastError() == cudaSuccess;
}
void after_copy(void* to, void* from) {
    kernel<<<1, 2048>>>();
    CHECK(cudaMemcpy(to, from, 4, cudaMemcpyDefault));
    CHECK(cudaPeekAtLastError());
}
void through_macro() {
    kernel<<<1, 2048>>>();
    kernel<<<1, 1>>>();
    CHECK_LAST();
}

// Not reported.
void straight_after() {
    kernel<<<1, 1>>>();
    CHECK(cudaGetLastError());
    kernel<<<1, 1>>>();
    CHECK_LAST();
}
void each_is_checked(void** p) {
    CHECK(cudaMalloc(p, 4));
    kernel<<<1, 1>>>();
    CHECK(cudaGetLastError());
}
void one_of_two(bool is_wide) {
    if (is_wide) kernel<<<1, 256>>>();
    else kernel<<<1, 32>>>();
    CHECK(cudaGetLastError());
}
void one_of_cases(int width) {
    switch (width) {
        case 1: kernel<<<1, 32>>>(); break;
        case 2: kernel<<<1, 64>>>(); break;
    }
    CHECK(cudaGetLastError());
}
void only_clears(void* p) {
    cudaFree(p);
    cudaDeviceSynchronize();
    (void)cudaGetLastError();
}
#define EXPLAIN(call) if ((call) != cudaSuccess) exit(cudaGetLastError())
void after_failure(void* p) {
    kernel<<<1, 1>>>();
    EXPLAIN(cudaFree(p));
}
