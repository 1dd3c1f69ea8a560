// For each kernel, prints its name, its seconds, and those of a plain loop that computes the same.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

constexpr int count = 1 << 20, side = 256, tile = 16;

__global__ void add(const float* a, const float* b, float* c) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    c[i] = a[i] + b[i];
}

__global__ void multiply(const float* a, const float* b, float* c) {
    __shared__ float left[tile][tile], right[tile][tile];
    int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * tile + x, row = blockIdx.y * tile + y;
    float sum = 0;
    for (int start = 0; start < side; start += tile) {
        left[y][x] = a[row * side + start + x];
        right[y][x] = b[(start + y) * side + column];
        __syncthreads();
        for (int k = 0; k < tile; k++) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * side + column] = sum;
}

template <class Work>
double best_seconds(Work work) {
    std::chrono::duration<double> best(1e9);
    for (int round = 0; round < 5; round++) {
        auto start = std::chrono::steady_clock::now();
        work();
        cudaDeviceSynchronize();
        best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
    }
    return best.count();
}

int main() {
    float *a, *b, *c;
    for (float** it : {&a, &b, &c}) cudaMallocManaged(it, count * sizeof(float));
    for (int i = 0; i < count; i++) a[i] = i % 7, b[i] = i % 5;
    std::vector<float> plain(count);
    auto compare = [&](const char* name, auto launch, auto loop) {
        printf("%s %g %g\n", name, best_seconds(launch), best_seconds(loop));
        return std::equal(plain.begin(), plain.end(), c);
    };
    auto add_plainly = [&] { std::transform(a, a + count, b, plain.begin(), std::plus<>()); };
    auto multiply_plainly = [&] {
        for (int i = 0; i < side * side; i++) {
            float sum = 0;
            for (int k = 0; k < side; k++) sum += a[i / side * side + k] * b[k * side + i % side];
            plain[i] = sum;
        }
    };
    auto launch_add = [&] { add<<<count / 256, 256>>>(a, b, c); };
    auto launch_multiply = [&] { multiply<<<dim3(side / tile, side / tile), dim3(tile, tile)>>>(a, b, c); };
    return !(compare("addition", launch_add, add_plainly) && compare("tiles", launch_multiply, multiply_plainly));
}
