// candle-kernels: a block of 32 warps normalizes each row.
#include "reduce.cu"

#include "close.h"

int main() {
    constexpr int rows = 2, columns = 1500;
    std::vector<float> x = numbers(rows * columns, 1), weight = numbers(columns, 2), out(rows * columns);
    rmsnorm_f32<<<rows, 1024>>>(x.data(), out.data(), weight.data(), columns, 1024, 1e-5f);
    for (int row = 0; row < rows; row++) {
        const float* in = &x[row * columns];
        double squares = 0;
        for (int i = 0; i < columns; i++) squares += in[i] * in[i];
        for (int i = 0; i < columns; i++)
            CHECK_CLOSE(out[row * columns + i], in[i] * weight[i] / sqrt(squares / columns + 1e-5));
    }
}
