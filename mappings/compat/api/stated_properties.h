// The device's properties as torch keeps them, with the compute capability of api_device.h. Its own must stay AMD's.
#ifndef HIPIFY_STATED_PROPERTIES_H
#define HIPIFY_STATED_PROPERTIES_H
#include "api_device.h"

#ifdef __cplusplus
extern "C++" {
#include <map>
#include <mutex>
#include <type_traits>

namespace hipify {
template <class T>
T stated(T&& other, long) {
    return static_cast<T&&>(other);
}
// Only HIP's device properties have gcnArchName.
template <class T, class = decltype(&T::gcnArchName)>
T* stated(T* kept, int) {
    static std::mutex lock;
    static std::map<T*, typename std::remove_const<T>::type> copies;
    std::lock_guard<std::mutex> held(lock);
    auto copy = copies.find(kept);
    if (copy == copies.end()) {
        copy = copies.emplace(kept, *kept).first;
        copy->second.major = HIPIFY_CAPABILITY_MAJOR;
        copy->second.minor = HIPIFY_CAPABILITY_MINOR;
    }
    return &copy->second;
}
}  // namespace hipify
#define hipify_stated(...) ::hipify::stated(__VA_ARGS__, 0)
}
#else
#define hipify_stated(...) (__VA_ARGS__)
#endif

#endif
