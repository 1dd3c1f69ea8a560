// As much of HIP's host interface as test programs need. Device memory is host memory, and every call is synchronous.
#include <hip/hip_runtime_api.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>

#include "machine.h"

namespace {

struct Configuration {
    dim3 grid, block;
    size_t shared;
    hipStream_t stream;
} configuration;

std::map<const void*, const char*>& device_names() {
    static std::map<const void*, const char*> names;
    return names;
}

char* on_device(const void* host) {
    const char* name = device_names()[host];
    for (const Symbol* symbol = sim_symbols; name && symbol->name; symbol++)
        if (!strcmp(symbol->name, name)) return static_cast<char*>(symbol->address);
    machine::fail("the device code lacks ", name ? name : "a symbol that the host never registered");
}

}  // namespace

extern "C" {

// So that a failed check is not lost when the program traps.
static int unbuffered = setvbuf(stdout, nullptr, _IOLBF, 0);

char __hip_fatbin_[1], __hip_fatbin[1];
void* __hip_gpubin_handle_;
void* __hipRegisterFatBinary(void* binary) { return binary; }
void __hipUnregisterFatBinary(void*) {}
void __hipRegisterFunction(void*, const void* host, const char* name) { device_names()[host] = name; }
void __hipRegisterVar(void*, const void* host, const char* name) { device_names()[host] = name; }

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared, hipStream_t stream) {
    configuration = {grid, block, shared, stream};
    return hipSuccess;
}
hipError_t __hipPopCallConfiguration(dim3* grid, dim3* block, size_t* shared, hipStream_t* stream) {
    *grid = configuration.grid, *block = configuration.block;
    *shared = configuration.shared, *stream = configuration.stream;
    return hipSuccess;
}
hipError_t hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared, hipStream_t) {
    uint64_t threads = uint64_t(block.x) * block.y * block.z;
    if (!threads || threads > 1024 || !grid.x || !grid.y || !grid.z || shared > 65536)
        machine::fail("the launch configuration is invalid");
    machine::launch(reinterpret_cast<void (*)(void**)>(on_device(kernel)), arguments, {grid.x, grid.y, grid.z},
                    {block.x, block.y, block.z}, shared);
    return hipSuccess;
}

hipError_t hipMalloc(void** memory, size_t size) {
    if (posix_memalign(memory, 256, size)) return hipErrorOutOfMemory;
    return hipMemset(*memory, machine::unset_byte, size);
}
hipError_t hipMallocManaged(void** memory, size_t size, unsigned) { return hipMalloc(memory, size); }
hipError_t hipFree(void* memory) { return free(memory), hipSuccess; }
hipError_t hipMemset(void* to, int byte, size_t size) { return memset(to, byte, size), hipSuccess; }
hipError_t hipMemsetAsync(void* to, int byte, size_t size, hipStream_t) { return hipMemset(to, byte, size); }
hipError_t hipMemcpy(void* to, const void* from, size_t size, hipMemcpyKind) {
    return memmove(to, from, size), hipSuccess;
}
hipError_t hipMemcpyAsync(void* to, const void* from, size_t size, hipMemcpyKind kind, hipStream_t) {
    return hipMemcpy(to, from, size, kind);
}
hipError_t hipMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset, hipMemcpyKind kind) {
    return hipMemcpy(on_device(symbol) + offset, from, size, kind);
}
hipError_t hipMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset, hipMemcpyKind kind) {
    return hipMemcpy(to, on_device(symbol) + offset, size, kind);
}

hipError_t hipInit(unsigned) { return hipSuccess; }
hipError_t hipDeviceSynchronize() { return hipSuccess; }
hipError_t hipStreamSynchronize(hipStream_t) { return hipSuccess; }
hipError_t hipGetLastError() { return hipSuccess; }
hipError_t hipPeekAtLastError() { return hipSuccess; }
hipError_t hipFuncSetAttribute(const void*, hipFuncAttribute, int) { return hipSuccess; }
const char* hipGetErrorString(hipError_t error) { return error == hipSuccess ? "no error" : "error"; }
const char* hipGetErrorName(hipError_t error) { return hipGetErrorString(error); }
int hipGetStreamDeviceId(hipStream_t) { return 0; }
hipError_t hipGetDevice(int* device) { return *device = 0, hipSuccess; }

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int) {
    *properties = {};
    properties->warpSize = sim_wave_size;
    properties->maxThreadsPerBlock = 1024;
    properties->sharedMemPerBlock = 65536;
    properties->multiProcessorCount = 1;
    return hipSuccess;
}
hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int) {
    switch (attribute) {
    case hipDeviceAttributeWarpSize: return *value = sim_wave_size, hipSuccess;
    case hipDeviceAttributeMaxThreadsPerBlock: return *value = 1024, hipSuccess;
    case hipDeviceAttributeMaxSharedMemoryPerBlock: return *value = 65536, hipSuccess;
    case hipDeviceAttributeMultiprocessorCount: return *value = 1, hipSuccess;
    default: machine::fail("not simulated: this device attribute");
    }
}

}
