// Code that was written for ROCm means the GPU's own `major` and `minor`, which api_device.h has replaced.
#ifndef HIPIFY_CAPABILITY_H
#define HIPIFY_CAPABILITY_H

struct hipify_amd_numbers {
    int major, minor;
};

// After `gfx` come the major number, and one digit each for the minor number and the stepping.
static inline struct hipify_amd_numbers hipify_numbers_in(const char* name) {
    struct hipify_amd_numbers numbers = {0, 0};
    int end = 0;
    while (name[end] && name[end] != ':') ++end;
    for (int i = 3; i < end - 2; ++i) numbers.major = numbers.major * 10 + (name[i] - '0');
    if (end > 4) numbers.minor = name[end - 2] - '0';
    return numbers;
}

#ifdef __cplusplus
extern "C++" {
namespace hipify {
// Only HIP's device properties have gcnArchName. Anything else stays what it is.
template <class T>
constexpr T& as_amd(T& other, long) {
    return other;
}
template <class T, class = decltype(&T::gcnArchName)>
hipify_amd_numbers as_amd(T& properties, int) {
    return hipify_numbers_in(properties.gcnArchName);
}
}  // namespace hipify
template <class T>
constexpr auto hipify_as_amd(T&& object) -> decltype(hipify::as_amd(object, 0)) {
    return hipify::as_amd(object, 0);
}
}
#else
struct hipDeviceProp_tR0600;
#define HIPIFY_NUMBERS_OF(x) hipify_numbers_in(((const struct hipDeviceProp_tR0600*)&(x))->gcnArchName)
#define hipify_as_amd(x)                                          \
    _Generic(&(x),                                                \
        struct hipDeviceProp_tR0600*: HIPIFY_NUMBERS_OF(x),       \
        const struct hipDeviceProp_tR0600*: HIPIFY_NUMBERS_OF(x), \
        default: (x))
#endif

#endif
