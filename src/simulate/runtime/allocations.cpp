// HIP's ways to allocate, and to ask about a pointer.
#include <map>
#include <mutex>

#include "memory.h"
#include "streams.h"

namespace sim {
namespace {

using memory::Kind;

struct Pool {
    std::mutex lock;
    // The attributes that a program sets, which only tune the real pool.
    std::map<hipMemPoolAttr, u64> settings = {{hipMemPoolReuseFollowEventDependencies, 1},
                                              {hipMemPoolReuseAllowOpportunistic, 1},
                                              {hipMemPoolReuseAllowInternalDependencies, 1},
                                              {hipMemPoolAttrReleaseThreshold, 0}};
};
std::atomic<Pool*> current_pool = &lasting<Pool>();

Pool& pool_of(hipMemPool_t handle) {
    require(handle);
    return *reinterpret_cast<Pool*>(handle);
}

// Marks memory that a graph allocates again at each launch.
constexpr unsigned of_graph = 1u << 31;

hipError_t allocate(void** result, size_t size, Kind kind, unsigned flags = 0) {
    return api([&] {
        forbid_under_capture();
        give(result, nullptr);
        if (size) *result = memory::allocate(size, kind, flags);
    });
}

memory::Range range_of(const void* address, hipError_t otherwise = hipErrorInvalidValue) {
    auto range = memory::find(address);
    require(range && range->kind != Kind::internal, otherwise);
    return *range;
}

bool is_host(const memory::Range& range) { return range.kind == Kind::pinned || range.kind == Kind::registered; }

void give_back(void* address) {
    range_of(address).flags == of_graph ? memory::set_usable(address, false) : memory::release(address);
}

void check_start(void* address) {
    memory::Range range = range_of(address);
    require(range.start == u64(address) && range.kind != Kind::registered && range.kind != Kind::variable);
}

hipError_t release(void* address) {
    return api([&] {
        if (!address) return;
        forbid_under_capture();
        check_start(address);
        synchronize_device();
        give_back(address);
    });
}

// Hints about managed memory change nothing that a program can see.
void check_hint(const void* address, size_t size) { require(address && size); }

}  // namespace

Operation allocate_operation(size_t size) {
    void* address = memory::reserve(size, Kind::device, of_graph);
    return {hipGraphNodeTypeMemAlloc, [=] { memory::set_usable(address, true); }, nullptr, nullptr, address};
}

Operation free_operation(void* address) {
    check_start(address);
    return {hipGraphNodeTypeMemFree, [=] {
                if (!memory::is_usable(u64(address), 1)) fail("a free of memory " + memory::describe(u64(address), 1));
                give_back(address);
            }};
}

}  // namespace sim

using namespace sim;

hipError_t hipMalloc(void** result, size_t size) { return allocate(result, size, Kind::device); }
hipError_t hipExtMallocWithFlags(void** result, size_t size, unsigned) { return hipMalloc(result, size); }
hipError_t hipMallocManaged(void** result, size_t size, unsigned flags) {
    return allocate(result, size, Kind::managed, flags);
}
hipError_t hipHostMalloc(void** result, size_t size, unsigned flags) {
    return allocate(result, size, Kind::pinned, flags);
}
hipError_t hipHostAlloc(void** result, size_t size, unsigned flags) { return hipHostMalloc(result, size, flags); }
hipError_t hipMallocHost(void** result, size_t size) { return hipHostMalloc(result, size, 0); }
hipError_t hipMemAllocHost(void** result, size_t size) { return hipHostMalloc(result, size, 0); }
hipError_t hipFree(void* address) { return release(address); }
hipError_t hipHostFree(void* address) { return release(address); }
hipError_t hipFreeHost(void* address) { return release(address); }

hipError_t hipMallocPitch(void** result, size_t* pitch, size_t width, size_t height) {
    if (!pitch) return api([] { throw hipErrorInvalidValue; });
    *pitch = (width + 255) / 256 * 256;
    return hipMalloc(result, *pitch * height);
}
hipError_t hipMemAllocPitch(hipDeviceptr_t* result, size_t* pitch, size_t width, size_t height, unsigned) {
    return hipMallocPitch(result, pitch, width, height);
}
hipError_t hipMalloc3D(hipPitchedPtr* result, hipExtent size) {
    if (!result) return api([] { throw hipErrorInvalidValue; });
    result->xsize = size.width, result->ysize = size.height;
    return hipMallocPitch(&result->ptr, &result->pitch, size.width, size.height * size.depth);
}

hipError_t hipHostRegister(void* address, size_t size, unsigned flags) {
    return api([&] {
        require(address && size && u64(address) < address_limit && size < address_limit - u64(address));
        require(!memory::find(address), hipErrorHostMemoryAlreadyRegistered);
        memory::adopt(address, size, Kind::registered, flags);
    });
}
hipError_t hipHostUnregister(void* address) {
    return api([&] {
        memory::Range range = range_of(address, hipErrorHostMemoryNotRegistered);
        require(range.kind == Kind::registered, hipErrorHostMemoryNotRegistered);
        synchronize_device();
        memory::release(reinterpret_cast<void*>(range.start));
    });
}
hipError_t hipHostGetDevicePointer(void** result, void* address, unsigned) {
    return api([&] { range_of(address), give(result, address); });
}
hipError_t hipHostGetFlags(unsigned* flags, void* address) {
    return api([&] { require(is_host(range_of(address))), give(flags, range_of(address).flags); });
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* result, const void* address) {
    return api([&] {
        require(result && address);
        *result = {hipMemoryTypeUnregistered, hipInvalidDeviceId, nullptr, nullptr, 0, 0};
        auto range = memory::find(address);
        if (!range) return;
        bool managed = range->kind == Kind::managed;
        void* pointer = const_cast<void*>(address);
        hipMemoryType type = managed ? hipMemoryTypeManaged : is_host(*range) ? hipMemoryTypeHost : hipMemoryTypeDevice;
        *result = {
            type, 0, pointer, type == hipMemoryTypeDevice ? nullptr : pointer, managed, range->flags & ~of_graph};
    });
}
hipError_t hipMemGetAddressRange(hipDeviceptr_t* start, size_t* size, hipDeviceptr_t address) {
    return api([&] {
        memory::Range range = range_of(address, hipErrorNotFound);
        if (start) give(start, range.start);
        if (size) *size = range.size;
    });
}
hipError_t hipMemPtrGetInfo(void* address, size_t* size) {
    return api([&] { give(size, range_of(address).size); });
}
hipError_t hipMemGetInfo(size_t* free, size_t* total) {
    return api([&] {
        if (free) *free = gpu().memory - memory::in_use();
        if (total) *total = gpu().memory;
    });
}

hipError_t hipMemPrefetchAsync(const void* address, size_t size, int, hipStream_t stream) {
    return api([&] { check_hint(address, size), stream_of(stream); });
}
hipError_t hipMemAdvise(const void* address, size_t size, hipMemoryAdvise, int) {
    return api([&] { check_hint(address, size); });
}
#if HIP_VERSION >= 70100000
hipError_t hipMemPrefetchAsync_v2(const void* address, size_t size, hipMemLocation, unsigned, hipStream_t stream) {
    return hipMemPrefetchAsync(address, size, 0, stream);
}
hipError_t hipMemAdvise_v2(const void* address, size_t size, hipMemoryAdvise advice, hipMemLocation) {
    return hipMemAdvise(address, size, advice, 0);
}
#endif
hipError_t hipStreamAttachMemAsync(hipStream_t stream, void* address, size_t, unsigned) {
    return api([&] { check_hint(address, 1), stream_of(stream); });
}

// The memory is usable only from when the stream gets here.
hipError_t hipMallocAsync(void** result, size_t size, hipStream_t stream) {
    return api([&] {
        give(result, nullptr);
        if (!size) return;
        if (stream_of(stream).captures()) {
            Operation operation = allocate_operation(size);
            *result = operation.address;
            return submit(stream, operation);
        }
        void* address = *result = memory::reserve(size, Kind::device);
        submit(stream, {hipGraphNodeTypeMemAlloc, [=] { memory::set_usable(address, true); }});
    });
}
hipError_t hipMallocFromPoolAsync(void** result, size_t size, hipMemPool_t, hipStream_t stream) {
    return hipMallocAsync(result, size, stream);
}
hipError_t hipFreeAsync(void* address, hipStream_t stream) {
    return api([&] {
        if (address) submit(stream, free_operation(address));
    });
}

hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t* result, int device) {
    return api([&] { require(device == 0, hipErrorInvalidDevice), give(result, &lasting<Pool>()); });
}
hipError_t hipDeviceGetMemPool(hipMemPool_t* result, int device) {
    return api([&] { require(device == 0, hipErrorInvalidDevice), give(result, current_pool.load()); });
}
hipError_t hipDeviceSetMemPool(int device, hipMemPool_t pool) {
    return api([&] { require(device == 0, hipErrorInvalidDevice), current_pool = &pool_of(pool); });
}
hipError_t hipMemPoolCreate(hipMemPool_t* result, const hipMemPoolProps* properties) {
    return api([&] { require(properties), give(result, new Pool()); });
}
hipError_t hipMemPoolDestroy(hipMemPool_t pool) {
    return api([&] { require(&pool_of(pool) != &lasting<Pool>()); });
}
hipError_t hipMemPoolTrimTo(hipMemPool_t pool, size_t) {
    return api([&] { pool_of(pool); });
}
hipError_t hipMemPoolSetAccess(hipMemPool_t pool, const hipMemAccessDesc*, size_t) {
    return api([&] { pool_of(pool); });
}
hipError_t hipDeviceGraphMemTrim(int device) {
    return api([&] { require(device == 0, hipErrorInvalidDevice); });
}
hipError_t hipMemPoolSetAttribute(hipMemPool_t handle, hipMemPoolAttr attribute, void* value) {
    return api([&] {
        Pool& pool = pool_of(handle);
        std::lock_guard held(pool.lock);
        require(value);
        if (!pool.settings.count(attribute)) unsupported_call("how much memory a pool holds");
        bool is_wide = attribute == hipMemPoolAttrReleaseThreshold;
        pool.settings[attribute] = is_wide ? *static_cast<u64*>(value) : *static_cast<int*>(value);
    });
}
hipError_t hipMemPoolGetAttribute(hipMemPool_t handle, hipMemPoolAttr attribute, void* value) {
    return api([&] {
        Pool& pool = pool_of(handle);
        std::lock_guard held(pool.lock);
        if (!pool.settings.count(attribute)) unsupported_call("how much memory a pool holds");
        if (attribute == hipMemPoolAttrReleaseThreshold)
            return give(static_cast<u64*>(value), pool.settings[attribute]);
        give(static_cast<int*>(value), pool.settings[attribute]);
    });
}
