// FlashAttention's forward pass for halves and a head size of 64, through its own launcher.
#include "flash_fwd_hdim64_fp16_causal_sm80.cu"
#include "flash_fwd_hdim64_fp16_sm80.cu"

#include "close.h"

// All that the launcher calls of torch's libraries.
c10::cuda::CUDAErrorLogCapture::CUDAErrorLogCapture() noexcept {}
void c10::cuda::c10_cuda_check_implementation(int32_t error, const char*, const char*, uint32_t, bool,
                                              CUDAErrorLogCapture*) {
    CHECK_EQ(error, 0);
}

using cutlass::half_t;
constexpr int heads = 2, width = 64, pitch = heads * width;

template <bool IsCausal>
void check(int queries, int keys) {
    std::vector<float> q = numbers(queries * pitch, 1), k = numbers(keys * pitch, 2), v = numbers(keys * pitch, 3);
    std::vector<half_t> q16(q.begin(), q.end()), k16(k.begin(), k.end()), v16(v.begin(), v.end()), out(q.size());
    std::vector<float> log_sums(heads * queries);

    flash::Flash_fwd_params p{};
    p.q_ptr = q16.data(), p.k_ptr = k16.data(), p.v_ptr = v16.data(), p.o_ptr = out.data();
    p.softmax_lse_ptr = log_sums.data();
    p.q_row_stride = p.k_row_stride = p.v_row_stride = p.o_row_stride = pitch;
    p.q_head_stride = p.k_head_stride = p.v_head_stride = p.o_head_stride = p.d = p.d_rounded = width;
    p.b = p.h_h_k_ratio = 1, p.h = p.h_k = heads;
    p.seqlen_q = queries, p.seqlen_k = keys;
    p.scale_softmax = 0.125f, p.scale_softmax_log2 = 0.125f * M_LOG2E;
    p.p_dropout = p.rp_dropout = 1;
    p.window_size_left = -1, p.window_size_right = IsCausal ? 0 : -1;
    flash::run_mha_fwd_<half_t, width, IsCausal>(p, nullptr);

    for (int i = 0; i < heads * queries; i++) {
        int head = i / queries, row = i % queries, seen = IsCausal ? row + keys - queries + 1 : keys;
        double sum = 0, mixed[width] = {};
        for (int key = 0; key < seen; key++) {
            double score = 0;
            for (int j = 0; j < width; j++)
                score += q[row * pitch + head * width + j] * k[key * pitch + head * width + j];
            sum += exp(score / 8);
            for (int j = 0; j < width; j++) mixed[j] += exp(score / 8) * v[key * pitch + head * width + j];
        }
        CHECK_CLOSE(log_sums[i], log(sum));
        // The weights and the results are rounded to halves.
        for (int j = 0; j < width; j++) CHECK(fabs(float(out[row * pitch + head * width + j]) - mixed[j] / sum) < 2e-3);
    }
}

int main() {
    check<false>(128, 256);
    check<false>(70, 150);
    check<true>(140, 200);
}
