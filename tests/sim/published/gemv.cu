// mistralrs-quant: a matrix times two vectors.
#include "gemv/gemv.cu"

#include "close.h"

int main() {
    constexpr int rows = 3, depth = 4096, batch = 2;
    std::vector<float> a = numbers(rows * depth, 1), x = numbers(batch * depth, 2), bias = numbers(rows, 3);
    float out[batch][rows];
    launch_gemv_f32(a.data(), x.data(), bias.data(), out[0], rows, depth, batch, true, nullptr);
    for (int i = 0; i < batch * rows; i++) {
        double sum = bias[i % rows];
        for (int k = 0; k < depth; k++) sum += a[i % rows * depth + k] * x[i / rows * depth + k];
        CHECK_CLOSE(out[i / rows][i % rows], sum);
    }
}
