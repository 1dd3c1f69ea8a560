// Stands in for the HIP runtime, and prints each kernel and variable that a program registers: with which code, and
// whether that code has it.
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>

namespace {

struct Wrapper {
    std::uint32_t magic, version;
    const char* bundle;
};

std::uint64_t read_number(const char*& at) {
    std::uint64_t number;
    std::memcpy(&number, at, sizeof number);
    at += sizeof number;
    return number;
}

// A bundle starts with 24 bytes of magic, and lists the offset, the size and the target of each code object.
bool holds(const char* bundle, const char* name) {
    const char* at = bundle + 24;
    for (std::uint64_t left = read_number(at); left > 0; left--) {
        std::uint64_t offset = read_number(at), size = read_number(at), length = read_number(at);
        at += length;
        if (std::string(bundle + offset, size).find(name) != std::string::npos) return true;
    }
    return false;
}

void record(void** code, const char* name) {
    const char* bundle = reinterpret_cast<const Wrapper*>(code)->bundle;
    std::printf("%s %s %p\n", name, holds(bundle, name) ? "held" : "absent", static_cast<const void*>(bundle));
}

}  // namespace

extern "C" {
void** __hipRegisterFatBinary(void* wrapper) { return static_cast<void**>(wrapper); }
void __hipUnregisterFatBinary() {}
void __hipRegisterFunction(void** code, void*, const char* name) { record(code, name); }
void __hipRegisterVar(void** code, void*, const char* name) { record(code, name); }
void __hipRegisterManagedVar() {}
void __hipRegisterSurface() {}
void __hipRegisterTexture() {}
void __hipPopCallConfiguration() {}
void __hipPushCallConfiguration() {}
void hipLaunchKernel() {}
}
