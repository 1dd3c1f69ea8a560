// CUTLASS's GEMM on tensor cores, with three stages in 48 KiB and a problem that does not fill its tiles.
#include <cutlass/gemm/device/gemm.h>

#include "close.h"

using cutlass::half_t;
using cutlass::gemm::GemmShape;
using cutlass::layout::ColumnMajor;
using cutlass::layout::RowMajor;

// B in rows is read with `ldmatrix.trans`.
template <class LayoutB>
void check(int slices) {
    using Gemm =
        cutlass::gemm::device::Gemm<half_t, RowMajor, half_t, LayoutB, float, RowMajor, float,
                                    cutlass::arch::OpClassTensorOp, cutlass::arch::Sm80, GemmShape<128, 128, 32>,
                                    GemmShape<64, 64, 32>, GemmShape<16, 8, 16>,
                                    cutlass::epilogue::thread::LinearCombination<float, 4, float, float>,
                                    cutlass::gemm::threadblock::GemmIdentityThreadblockSwizzle<>, 3, 8, 8, true>;
    constexpr int m = 150, n = 136, k = 168;
    std::vector<float> left = numbers(m * k, 1), right = numbers(k * n, 2), c = numbers(m * n, 3), d(m * n);
    std::vector<half_t> a(left.begin(), left.end()), b(right.begin(), right.end());
    LayoutB layout = LayoutB::packed({k, n});
    typename Gemm::Arguments arguments({m, n, k}, {a.data(), k}, {b.data(), layout}, {c.data(), n}, {d.data(), n},
                                       {2, -1}, slices);
    std::vector<char> workspace(Gemm::get_workspace_size(arguments));
    CHECK(Gemm()(arguments, workspace.data()) == cutlass::Status::kSuccess);
    for (int i = 0; i < m * n; i++) {
        double sum = 0;
        for (int j = 0; j < k; j++) sum += left[i / n * k + j] * right[layout({j, i % n})];
        CHECK_CLOSE(d[i], 2 * sum - c[i]);
    }
}

int main() {
    check<ColumnMajor>(1);
    check<RowMajor>(2);
}
