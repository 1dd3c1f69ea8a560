// Inputs and a tolerance for the drivers of published kernels.
#pragma once
#include <math.h>

#include <vector>

#include "sim.h"

#define CHECK_CLOSE(got, want) CHECK(fabs((got) - (want)) <= 1e-4 * (1 + fabs(want)))

// Multiples of 1/64 between -2 and 2, which half precision holds exactly.
inline std::vector<float> numbers(int count, unsigned seed) {
    std::vector<float> all(count);
    for (int i = 0; i < count; i++) all[i] = (int(sim::random(i, seed) % 257) - 128) / 64.f;
    return all;
}
