// Inlined functions that return a view of their own variable. FlashAttention has one, in loops too large for clang to
// unroll in time. A count that is not known has the same effect here.
#include "sim.h"

struct Values {
    float all[16];
};
struct View {
    float* first;
};
__device__ inline View view(void* values) { return View{static_cast<float*>(values)}; }

__forceinline__ __device__ View tripled(const float* in) {
    Values values;
    for (int i = 0; i < 16; i++) values.all[i] = in[i] * 3;
    return view(&values);
}

// A reference is not copied, so this writes to the caller's memory.
__forceinline__ __device__ View itself(float* in) {
    auto& first = *in;
    return view(&first);
}

__global__ void dot(float* in, float* out, int count) {
    View one = tripled(in), other = tripled(in + 16);
    for (int i = 0; i < count; i++) *itself(out).first += one.first[i] * other.first[i];
}

int main() {
    float in[32], out = 0;
    for (int i = 0; i < 32; i++) in[i] = i < 16 ? i : 1;
    dot<<<1, 1>>>(in, &out, 16);
    CHECK_EQ(out, 9 * 120);
}
