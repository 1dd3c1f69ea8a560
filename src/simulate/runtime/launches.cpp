// Launches, with the checks of AMD's runtime, and what a program can ask about a kernel.
#include <algorithm>
#include <cstring>
#include <utility>

#include "dispatch.h"
#include "streams.h"
#include "watch.h"

namespace sim {
namespace {

struct Configuration {
    dim3 grid, block;
    size_t shared;
    hipStream_t stream;
};
// An argument may itself launch.
thread_local std::vector<Configuration>* configurations;
// Whether the next launch is a `<<<...>>>`, whose result nobody sees.
thread_local bool from_chevrons;

std::string triple(dim3 size) { return format("(%u,%u,%u)", size.x, size.y, size.z); }

void check(const Launch& launch, bool unseen) {
    const Kernel& kernel = *launch.kernel;
    auto refuse = [&](hipError_t error, const std::string& why) {
        std::string message =
            "a launch of " + kernel.readable_name() + " that this GPU refuses" + host_place() + ": " + why;
        say(message + "; the error is " + hipGetErrorName(error));
        if (unseen) note_unread_refusal(message);
        throw error;
    };
    dim3 grid = launch.grid, block = launch.block;
    u64 threads = u64(block.x) * block.y * block.z, shared = u64(kernel.shared_size) + launch.dynamic_shared;
    // CUDA refuses this too, and much code counts on its doing nothing.
    require(grid.x && grid.y && grid.z);
    if (!threads) refuse(hipErrorInvalidConfiguration, "the block is " + triple(block));
    if (threads > 1024) refuse(hipErrorInvalidValue, format("%lu threads in a block, of at most 1024", threads));
    if (shared > gpu().shared_size)
        refuse(hipErrorInvalidValue, format("%lu bytes of shared memory, of at most %u", shared, gpu().shared_size));
    if (threads > kernel.most_threads)
        refuse(hipErrorLaunchFailure,
               format("%lu threads in a block, and launch bounds of %u", threads, kernel.most_threads));
    if ((u64(grid.x) * block.x | u64(grid.y) * block.y | u64(grid.z) * block.z) >> 32)
        refuse(hipErrorInvalidConfiguration,
               triple(grid) + " blocks of " + triple(block) + " make 2^32 threads or more in one dimension");
    if (gpu().major() >= 12 && std::max(grid.y, grid.z) > 65536)
        refuse(hipErrorInvalidConfiguration, "the grid is " + triple(grid) + ", and y and z end at 65536");
    u64 room = u64(resident_blocks(kernel, threads, launch.dynamic_shared)) * gpu().multiprocessors;
    if (launch.cooperative && launch.blocks() > room)
        refuse(hipErrorCooperativeLaunchTooLarge,
               format("%lu cooperating blocks, of which %lu fit at once", launch.blocks(), room));
}

// Arguments come one by one, or packed under `extra`.
std::string pack(const Kernel& kernel, void** arguments, void** extra) {
    std::string bytes(kernel.arguments_size(), 0);
    if (!arguments && extra) {
        require(extra[0] == HIP_LAUNCH_PARAM_BUFFER_POINTER && extra[2] == HIP_LAUNCH_PARAM_BUFFER_SIZE);
        memcpy(bytes.data(), extra[1], std::min(bytes.size(), *static_cast<size_t*>(extra[3])));
        return bytes;
    }
    require(arguments || kernel.arguments.empty());
    for (auto& argument : kernel.arguments) memcpy(&bytes[argument.offset], *arguments++, argument.size);
    return bytes;
}

Operation operation_of(Kernel& kernel, const hipKernelNodeParams& what, bool cooperative, bool unseen = false) {
    auto launch =
        std::make_shared<Launch>(Launch{&kernel, what.gridDim, what.blockDim, what.sharedMemBytes, cooperative, {}});
    check(*launch, unseen);
    launch->arguments = pack(kernel, what.kernelParams, what.extra);
    kernel.make_ready();
    return {hipGraphNodeTypeKernel, [launch] { dispatch(*launch); }, launch, what.func};
}

hipError_t launch(const void* function, dim3 grid, dim3 block, void** arguments, size_t shared, hipStream_t stream,
                  bool cooperative) {
    bool unseen = std::exchange(from_chevrons, false);
    return api([&] {
        hipKernelNodeParams what = {block, nullptr,   const_cast<void*>(function),
                                    grid,  arguments, u32(std::min<size_t>(shared, UINT32_MAX))};
        submit(stream, operation_of(kernel_of(function), what, cooperative, unseen));
    });
}

Kernel& kernel_of(hipFunction_t handle) {
    require(handle, hipErrorInvalidHandle);
    return *reinterpret_cast<Kernel*>(handle);
}

int occupancy(const Kernel& kernel, int threads, size_t shared) {
    require(threads > 0);
    return threads > 1024 ? 0 : resident_blocks(kernel, threads, shared);
}

void best_block(const Kernel& kernel, int* blocks, int* threads, size_t shared, int limit) {
    give(threads, limit > 0 ? std::min<u32>(limit, kernel.most_threads) : kernel.most_threads);
    give(blocks, occupancy(kernel, *threads, shared) * gpu().multiprocessors);
}

hipFuncAttributes attributes_of(const Kernel& kernel) {
    hipFuncAttributes it = {};
    it.binaryVersion = it.ptxVersion = gpu().major() * 10 + gpu().minor();
    it.localSizeBytes = kernel.local_size;
    it.maxDynamicSharedSizeBytes = gpu().shared_size - kernel.shared_size;
    it.maxThreadsPerBlock = kernel.most_threads;
    it.numRegs = kernel.vector_registers;
    it.sharedSizeBytes = kernel.shared_size;
    return it;
}

}  // namespace

Operation kernel_operation(const hipKernelNodeParams& what) {
    return operation_of(kernel_of(static_cast<const void*>(what.func)), what, false);
}

Operation host_operation(hipHostFn_t function, void* data) {
    require(function);
    return {hipGraphNodeTypeHost, [=] {
                watch::Worker worker;
                function(data);
            }};
}

}  // namespace sim

using namespace sim;

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared, hipStream_t stream) {
    if (!configurations) configurations = new std::vector<Configuration>();
    configurations->push_back({grid, block, shared, stream});
    return hipSuccess;
}
hipError_t __hipPopCallConfiguration(dim3* grid, dim3* block, size_t* shared, hipStream_t* stream) {
    if (!configurations || configurations->empty()) fail("a kernel called without <<<...>>>" + host_place());
    Configuration last = configurations->back();
    configurations->pop_back();
    *grid = last.grid, *block = last.block, *shared = last.shared, *stream = last.stream;
    from_chevrons = true;
    return hipSuccess;
}

hipError_t hipLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments, size_t shared,
                           hipStream_t stream) {
    return launch(function, grid, block, arguments, shared, stream, false);
}
hipError_t hipLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block, void** arguments, unsigned shared,
                                      hipStream_t stream) {
    return launch(function, grid, block, arguments, shared, stream, true);
}
#if HIP_VERSION_MAJOR >= 7
hipError_t hipLaunchKernelExC(const hipLaunchConfig_t* how, const void* function, void** arguments) {
    if (!how) return api([] { throw hipErrorInvalidConfiguration; });
    // The other attributes are hints.
    auto cooperates = [](const hipLaunchAttribute& it) {
        return it.id == hipLaunchAttributeCooperative && it.val.cooperative;
    };
    bool cooperative = std::any_of(how->attrs, how->attrs + how->numAttrs, cooperates);
    return launch(function, how->gridDim, how->blockDim, arguments, how->dynamicSmemBytes, how->stream, cooperative);
}
#endif
hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                                 unsigned by, unsigned bz, unsigned shared, hipStream_t stream, void** arguments,
                                 void** extra) {
    hipKernelNodeParams what = {{bx, by, bz}, extra, nullptr, {gx, gy, gz}, arguments, shared};
    return api([&] { submit(stream, operation_of(kernel_of(function), what, false)); });
}
hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                                            unsigned by, unsigned bz, unsigned shared, hipStream_t stream,
                                            void** arguments) {
    hipKernelNodeParams what = {{bx, by, bz}, nullptr, nullptr, {gx, gy, gz}, arguments, shared};
    return api([&] { submit(stream, operation_of(kernel_of(function), what, true)); });
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int threads, size_t shared) {
    return api([&] { give(blocks, occupancy(kernel_of(function), threads, shared)); });
}
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* function, int threads,
                                                                 size_t shared, unsigned) {
    return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared);
}
hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, hipFunction_t function, int threads,
                                                              size_t shared) {
    return api([&] { give(blocks, occupancy(kernel_of(function), threads, shared)); });
}
hipError_t hipOccupancyMaxPotentialBlockSize(int* blocks, int* threads, const void* function, size_t shared,
                                             int limit) {
    return api([&] { best_block(kernel_of(function), blocks, threads, shared, limit); });
}
hipError_t hipModuleOccupancyMaxPotentialBlockSize(int* blocks, int* threads, hipFunction_t function, size_t shared,
                                                   int limit) {
    return api([&] { best_block(kernel_of(function), blocks, threads, shared, limit); });
}

hipError_t hipFuncGetAttributes(hipFuncAttributes* result, const void* function) {
    return api([&] { give(result, attributes_of(kernel_of(function))); });
}
hipError_t hipFuncGetAttribute(int* result, hipFunction_attribute attribute, hipFunction_t function) {
    return api([&] {
        hipFuncAttributes it = attributes_of(kernel_of(function));
        switch (attribute) {
            case HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
                return give(result, it.maxThreadsPerBlock);
            case HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
                return give(result, it.sharedSizeBytes);
            case HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
                return give(result, it.localSizeBytes);
            case HIP_FUNC_ATTRIBUTE_NUM_REGS:
                return give(result, it.numRegs);
            case HIP_FUNC_ATTRIBUTE_PTX_VERSION:
                return give(result, it.ptxVersion);
            case HIP_FUNC_ATTRIBUTE_BINARY_VERSION:
                return give(result, it.binaryVersion);
            case HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
                return give(result, it.maxDynamicSharedSizeBytes);
            default:
                unsupported_call(format("attribute %d of hipFuncGetAttribute", attribute));
        }
    });
}
// Nothing has to be asked for, but asking for more than there is fails.
hipError_t hipFuncSetAttribute(const void* function, hipFuncAttribute attribute, int value) {
    return api([&] {
        require(attribute <= hipFuncAttributeMax);
        int room = attributes_of(kernel_of(function)).maxDynamicSharedSizeBytes;
        require(attribute == hipFuncAttributeMaxDynamicSharedMemorySize ? value >= 0 && value <= room
                                                                        : value >= -1 && value <= 100);
    });
}
hipError_t hipFuncSetCacheConfig(const void*, hipFuncCache_t) {
    return api([] {});
}
hipError_t hipFuncSetSharedMemConfig(const void*, hipSharedMemConfig) {
    return api([] {});
}
