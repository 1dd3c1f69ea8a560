#define INLINED __forceinline__ __device__
#define SHARED_FOUR __shared__ Four
#define CONSTANT_FN constexpr __forceinline__ __device__
struct View { float* first; };
struct Four { float all[4]; };
__device__ View view(const void* first, const void* second = 0);

__forceinline__ __device__ auto converted(float x) {
    auto four = Four{{x, x, x, x}};
    return view(&four);
}
template <class T> INLINED float* either(T x) {
    const float one = x;
    if (x) return (float*)&one;
    T other;
    other.all[0] = x;
    return &other;
}

// Left alone: the address is not returned, is not the function's own, or is not the only way to the variable.
INLINED View as_bits(Four four) { Four copy = four; return *reinterpret_cast<View*>(&copy); }
INLINED float whole_part(float x) { float part; return modff(x, &part); }
INLINED View shared() { __shared__ Four four; return view(&four); }
INLINED View kept() { static Four four; return view(&four); }
INLINED View by_macro() { SHARED_FOUR four; return view(&four); }
INLINED View by_unknown_macro() { Four IN_SHARED four; return view(&four); }
INLINED View outer(Four& four) { return view(&four); }
INLINED View bound(View* all) { auto& [first] = *all; return view(&first); }
INLINED View twice() { Four four; return view(&four, four.all); }
INLINED View aliased() { Four four; float* same = four.all; return view(&four, same); }
INLINED View captured() { int count = 0; auto more = [&] { count = 1; }; return repeat(&count, more); }
INLINED View member() { Four four; return view(&four.all); }
INLINED View masked(int bits) { int mask = 3; return view((void*)(long)((bits)&mask)); }
CONSTANT_FN View constant() { Four four = {}; return first_of(&four); }
__device__ View not_inlined() { Four four; return view(&four); }
