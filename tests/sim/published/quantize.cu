// deepspeed: tiles of the GPU's own width find each group's largest value.
#include "quantization/quantize.cu"

#include "close.h"

void check(int groups, int size) {
    std::vector<float> x = numbers(groups * size, 1), scales(groups);
    std::vector<__half> input(x.size());
    std::vector<int8_t> out(x.size());
    // One element of each group stands out, so that a reduction which misses it shows.
    for (int group = 0; group < groups; group++) x[group * size + sim::random(group) % size] = -3 - group;
    for (size_t i = 0; i < x.size(); i++) input[i] = __float2half(x[i]);
    launch_quant(out.data(), scales.data(), input.data(), groups, size, 8, quantize::Type::Symmetric, nullptr);
    for (size_t i = 0; i < x.size(); i++) {
        CHECK_CLOSE(scales[i / size], (3 + i / size) / 128.0);
        CHECK(fabs(out[i] - x[i] / scales[i / size]) <= 0.501);
    }
}

int main() {
    check(32, 64);
    check(6, 4096);
}
