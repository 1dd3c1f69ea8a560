// candle-kernels: a grouped matrix product on nvcuda::wmma, in its two tile shapes. It runs on bfloat16, because the
// package stores the bits of a half as a number, under CUDA too.
#include "moe/moe_wmma.cu"

#include "close.h"

constexpr int tokens = 45, outputs = 40, depth = 48;

template <int M, int N, int WarpsAcross> void check() {
    std::vector<float> a = numbers(tokens * depth, 1), b = numbers(2 * outputs * depth, 2);
    std::vector<nv_bfloat16> input(a.begin(), a.end()), weights(b.begin(), b.end()), out(tokens * outputs);
    int order[tokens], first_of_expert[3] = {0, 7, tokens};
    for (int i = 0; i < tokens; i++) order[i] = i * 7 % tokens;
    vllm_rs::moe_gemm_grouped_kernel<nv_bfloat16, M, N, WarpsAcross><<<dim3(2, 2), 128, 8192>>>(
        input.data(), weights.data(), order, first_of_expert, nullptr, out.data(), 2, 1, tokens, outputs, depth);
    for (int i = 0; i < tokens; i++) {
        for (int n = 0; n < outputs; n++) {
            float sum = 0;
            for (int k = 0; k < depth; k++) sum += a[order[i] * depth + k] * b[((i >= 7) * outputs + n) * depth + k];
            CHECK_EQ(__bfloat162float(out[order[i] * outputs + n]), __bfloat162float(__float2bfloat16(sum)));
        }
    }
}

int main() {
    check<16, 16, 2>();
    check<8, 32, 1>();
}
