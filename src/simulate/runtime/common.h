// What all of the runtime uses: the GPU that it plays, and how a call or the program ends.
#pragma once
#include <hip/hip_runtime_api.h>

#include <functional>
#include <string>
#include <vector>

#include "../device/lane.h"

namespace sim {

// A row of `gpus.tsv`.
struct Gpu {
    std::string name, card;
    u32 lanes, multiprocessors, shared_size, waves_per_simd, registers, register_granule;
    u32 kilohertz, memory_kilohertz, bus_width, cache_size;
    u64 memory;

    bool is_rdna() const { return lanes == 32; }
    int major() const { return std::stoi(name.substr(3, name.size() - 5)); }
    int minor() const { return name[name.size() - 2] - '0'; }
};
const Gpu& gpu();

// Kernels may still run while the program's destructors do, so nothing that they use has one.
template <class T>
T& lasting() {
    static T* value = new T();
    return *value;
}

// Runs `hipify-rs simulator ...`, and returns what it printed. `input` is its standard input.
std::string ask_helper(const std::vector<std::string>& arguments, const std::string& input = "");

__attribute__((format(printf, 1, 2))) std::string format(const char* pattern, ...);
// " at FILE:LINE" for the user's call that led here, if that is known.
std::string host_place();
void say(const std::string& message);
// The program did what fails on the GPU. The first line is the verdict.
[[noreturn]] void fail(const std::string& message);
// The program may be right, but cannot go on here.
[[noreturn]] void unsupported(const std::string& message);
[[noreturn]] inline void unsupported_call(const std::string& what) { unsupported(what + host_place()); }

// The body of one of HIP's functions, which fails by throwing a `hipError_t`.
hipError_t api(const std::function<void()>& body);
inline void require(bool holds, hipError_t otherwise = hipErrorInvalidValue) {
    if (!holds) throw otherwise;
}
template <class T, class Value>
void give(T* result, const Value& value) {
    require(result);
    *result = T(value);
}

// Whether the call in progress came through its `_spt` name, so that stream 0 is the thread's own.
bool default_stream_is_per_thread();
// A `<<<...>>>` launch that is refused fails the run, unless the program asks for the error.
void note_unread_refusal(const std::string& message);
void fail_on_unread_refusal();

}  // namespace sim
