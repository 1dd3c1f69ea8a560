// warp-rnnt: the two warps of a block scan in opposite directions, in different branches.
#include "close.h"  // First, because core.cu defines macros with one-letter names.

#include "core.cu"

constexpr int frames = 70, steps = 4, symbols = 5;

int main() {
    std::vector<float> scores = numbers(frames * steps * symbols, 1), gradients(scores.size());
    for (float& score : scores) score -= 3;
    int labels[steps - 1] = {2, 4, 1}, frame_count = frames, label_count = steps - 1;
    unsigned locks[2 * steps] = {};
    float forward[frames][steps], backward[frames][steps], cost;
    CHECK(run_warp_rnnt(nullptr, locks, forward[0], backward[0], labels, scores.data(), gradients.data(), &cost,
                        &frame_count, &label_count, 1, frames, steps, symbols, 0, 0) == RNNT_STATUS_SUCCESS);

    auto chance = [&](int t, int u, int symbol) { return exp(double(scores[(t * steps + u) * symbols + symbol])); };
    double reach[frames][steps] = {{1}};
    for (int t = 0; t < frames; t++) {
        for (int u = 0; u < steps; u++) {
            if (t) reach[t][u] += reach[t - 1][u] * chance(t - 1, u, 0);
            if (u) reach[t][u] += reach[t][u - 1] * chance(t, u - 1, labels[u - 1]);
            CHECK_CLOSE(forward[t][u], log(reach[t][u]));
        }
    }
    double total = log(reach[frames - 1][steps - 1] * chance(frames - 1, steps - 1, 0));
    CHECK_CLOSE(backward[0][0], total);
    CHECK_CLOSE(cost, -total);
}
