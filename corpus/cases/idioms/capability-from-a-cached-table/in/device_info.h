#pragma once
#include <cuda_runtime.h>
#include <map>
#include <memory>
struct Device : cudaDeviceProp {
    int level() const { return major * 100 + minor * 10; }
};
inline const Device* device(int id) {
    static std::map<int, std::unique_ptr<Device>> cache;
    auto& entry = cache[id];
    if (!entry) cudaGetDeviceProperties((entry = std::make_unique<Device>()).get(), id);
    return entry.get();
}
template <int cudaDeviceProp::*Field> int property(int id) { return device(id)->*Field; }
