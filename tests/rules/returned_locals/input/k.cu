struct View { float* first; };
struct Four { float all[4]; };
__device__ View view(void* first, void* second = 0);

__forceinline__ __device__ auto converted(float x) {
    auto four = Four{{x, x, x, x}};
    return view(&four);
}
template <class T> __host__ __device__ float* either(T x) {
    const float one = x;
    if (x) return (float*)&one;
    T other;
    return &other;
}

// Left alone: the address is not returned, is not the function's own, or is not the only way to the variable.
__device__ View as_bits(Four four) { Four copy = four; return *reinterpret_cast<View*>(&copy); }
__device__ float whole_part(float x) { float part; return modff(x, &part); }
__device__ View shared() { __shared__ Four four; return view(&four); }
__device__ View kept() { static Four four; return view(&four); }
#define SHARED __shared__
__device__ View by_macro() { SHARED Four four; return view(&four); }
__device__ View outer(Four& four) { return view(&four); }
__device__ View twice() { Four four; return view(&four, four.all); }
__device__ View aliased() { Four four; Four* same = &four; return view(&four, same); }
__device__ View member() { Four four; return view(&four.all); }
__device__ View masked(int bits) { int mask = 3; return view((void*)(long)((bits)&mask)); }
View on_host() { Four four; return view(&four); }
