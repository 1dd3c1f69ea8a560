// cuda::atomic and cuda::atomic_ref, with their thread scopes, for types of up to 8 bytes.
#ifndef HIPIFY_STD_ATOMIC_H
#define HIPIFY_STD_ATOMIC_H
#include "any_memory.h"
#include "std_core.h"
#if defined(HIPIFY_HAS_STD) && (defined(__GNUC__) || defined(__clang__))
extern "C++" {
#include <atomic>

// Calls one of the compiler's atomic functions at the `scope` of the class around it.
#ifdef __HIP_DEVICE_COMPILE__
#define HIPIFY_ATOMIC(hip, gnu, ...) __hip_atomic_##hip(__VA_ARGS__, hipify_cuda::hip_scope(scope))
#define HIPIFY_ATOMIC_SWAP(at, expected, desired, success, failure) \
    HIPIFY_ATOMIC(compare_exchange_strong, , at, expected, desired, success, failure)
#define HIPIFY_RETURN(...) HIPIFY_RETURN_ATOMIC(hipify_cuda::hip_scope(scope), std::is_floating_point_v<T>, __VA_ARGS__)
#else
#define HIPIFY_ATOMIC(hip, gnu, ...) __atomic_##gnu(__VA_ARGS__)
#define HIPIFY_ATOMIC_SWAP(at, expected, desired, success, failure) \
    __atomic_compare_exchange_n(at, expected, desired, false, success, failure)
#define HIPIFY_RETURN(...) return __VA_ARGS__
#endif

namespace hipify_cuda {

using ::std::memory_order, ::std::memory_order_relaxed, ::std::memory_order_consume, ::std::memory_order_acquire;
using ::std::memory_order_release, ::std::memory_order_acq_rel, ::std::memory_order_seq_cst;

enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread = 10 };

#ifdef __HIP_DEVICE_COMPILE__
constexpr int hip_scope(thread_scope scope) {
    return scope == thread_scope_system   ? __HIP_MEMORY_SCOPE_SYSTEM
           : scope == thread_scope_device ? __HIP_MEMORY_SCOPE_AGENT
           : scope == thread_scope_block  ? __HIP_MEMORY_SCOPE_WORKGROUP
                                          : __HIP_MEMORY_SCOPE_SINGLETHREAD;
}
#endif

HIPIFY_STD_FN void atomic_thread_fence(memory_order order, [[maybe_unused]] thread_scope scope = thread_scope_system) {
    if (order == memory_order_relaxed) return;
#ifdef __HIP_DEVICE_COMPILE__
    if (scope == thread_scope_system) __threadfence_system();
    else if (scope == thread_scope_device) __threadfence();
    else __threadfence_block();
#else
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

// Lets other wavefronts run while this one waits.
HIPIFY_STD_FN void pause() {
#ifdef __HIP_DEVICE_COMPILE__
    __builtin_amdgcn_s_sleep(1);
#endif
}

// The operations on the T that `Self::address()` points to.
template <class Self, class T, thread_scope scope> class atomic_operations {
    static_assert(sizeof(T) <= 8 && (sizeof(T) & (sizeof(T) - 1)) == 0, "only types of 1, 2, 4 or 8 bytes can be atomic");
    using Narrow = std::conditional_t<sizeof(T) == 1, unsigned char, unsigned short>;
    using Bits = std::conditional_t<sizeof(T) == 8, unsigned long long, std::conditional_t<sizeof(T) == 4, unsigned, Narrow>>;
    using Step = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;

    HIPIFY_STD_FN T* object() const { return static_cast<const Self*>(this)->address(); }
    HIPIFY_STD_FN Bits* bits() const { return reinterpret_cast<Bits*>(object()); }
    template <class To, class From> static HIPIFY_STD_FN To as(From from) {
        To to;
        __builtin_memcpy(static_cast<void*>(&to), &from, sizeof to);
        return to;
    }
    HIPIFY_STD_FN bool swap(Bits& expected, Bits desired, memory_order success, memory_order failure) const {
        HIPIFY_RETURN(HIPIFY_ATOMIC_SWAP(bits(), &expected, desired, int(success), int(failure)));
    }
    template <class Change> HIPIFY_STD_FN T update(memory_order order, Change change) const {
        T old = load(memory_order_relaxed);
        while (!compare_exchange_strong(old, change(old), order)) {}
        return old;
    }

  public:
    using value_type = T;
    static constexpr bool is_always_lock_free = true;
    HIPIFY_STD_FN bool is_lock_free() const { return true; }

    HIPIFY_STD_FN T load(memory_order order = memory_order_seq_cst) const {
        return as<T>(HIPIFY_ATOMIC(load, load_n, bits(), int(order)));
    }
    HIPIFY_STD_FN void store(T value, memory_order order = memory_order_seq_cst) const {
        HIPIFY_ATOMIC(store, store_n, bits(), as<Bits>(value), int(order));
    }
    HIPIFY_STD_FN T exchange(T value, memory_order order = memory_order_seq_cst) const {
        HIPIFY_RETURN(as<T>(HIPIFY_ATOMIC(exchange, exchange_n, bits(), as<Bits>(value), int(order))));
    }
    HIPIFY_STD_FN bool compare_exchange_strong(T& expected, T desired, memory_order success, memory_order failure) const {
        Bits found = as<Bits>(expected);
        bool swapped = swap(found, as<Bits>(desired), success, failure);
        if (!swapped) expected = as<T>(found);
        return swapped;
    }
    HIPIFY_STD_FN bool compare_exchange_strong(T& expected, T desired, memory_order order = memory_order_seq_cst) const {
        memory_order failure = order == memory_order_acq_rel ? memory_order_acquire : order;
        return compare_exchange_strong(expected, desired, order, order == memory_order_release ? memory_order_relaxed : failure);
    }
    template <class... Orders> HIPIFY_STD_FN bool compare_exchange_weak(T& expected, T desired, Orders... orders) const {
        return compare_exchange_strong(expected, desired, orders...);
    }
    HIPIFY_STD_FN operator T() const { return load(); }

    HIPIFY_STD_FN T fetch_add(Step step, memory_order order = memory_order_seq_cst) const {
        if constexpr (std::is_integral_v<T>) HIPIFY_RETURN(HIPIFY_ATOMIC(fetch_add, fetch_add, object(), step, int(order)));
#ifdef __HIP_DEVICE_COMPILE__
        else if constexpr (std::is_floating_point_v<T>) HIPIFY_RETURN(HIPIFY_ATOMIC(fetch_add, , object(), step, int(order)));
#endif
        else return update(order, [=](T old) { return T(old + step); });
    }
    HIPIFY_STD_FN T fetch_sub(Step step, memory_order order = memory_order_seq_cst) const {
        if constexpr (std::is_integral_v<T>) return fetch_add(T(0 - Bits(step)), order);
        else return fetch_add(-step, order);
    }
    HIPIFY_STD_FN T fetch_min(T value, memory_order order = memory_order_seq_cst) const {
#ifdef __HIP_DEVICE_COMPILE__
        if constexpr (std::is_integral_v<T>) HIPIFY_RETURN(HIPIFY_ATOMIC(fetch_min, , object(), value, int(order)));
#endif
        return update(order, [=](T old) { return value < old ? value : old; });
    }
    HIPIFY_STD_FN T fetch_max(T value, memory_order order = memory_order_seq_cst) const {
#ifdef __HIP_DEVICE_COMPILE__
        if constexpr (std::is_integral_v<T>) HIPIFY_RETURN(HIPIFY_ATOMIC(fetch_max, , object(), value, int(order)));
#endif
        return update(order, [=](T old) { return old < value ? value : old; });
    }
#define HIPIFY_BITWISE(name, symbol)                                                                     \
    HIPIFY_STD_FN T name(T value, memory_order order = memory_order_seq_cst) const {                     \
        HIPIFY_RETURN(HIPIFY_ATOMIC(name, name, object(), value, int(order)));                           \
    }                                                                                                    \
    HIPIFY_STD_FN T operator symbol##=(T value) const { return name(value) symbol value; }
    HIPIFY_BITWISE(fetch_and, &)
    HIPIFY_BITWISE(fetch_or, |)
    HIPIFY_BITWISE(fetch_xor, ^)
#undef HIPIFY_BITWISE
    HIPIFY_STD_FN T operator+=(Step step) const { return fetch_add(step) + step; }
    HIPIFY_STD_FN T operator-=(Step step) const { return fetch_sub(step) - step; }
    HIPIFY_STD_FN T operator++() const { return *this += 1; }
    HIPIFY_STD_FN T operator--() const { return *this -= 1; }
    HIPIFY_STD_FN T operator++(int) const { return fetch_add(1); }
    HIPIFY_STD_FN T operator--(int) const { return fetch_sub(1); }

    // Waiting polls, so there is nobody to wake.
    HIPIFY_STD_FN void wait(T old, memory_order order = memory_order_seq_cst) const {
        while (as<Bits>(load(order)) == as<Bits>(old)) hipify_cuda::pause();
    }
    HIPIFY_STD_FN void notify_one() const {}
    HIPIFY_STD_FN void notify_all() const {}
};

template <class T, thread_scope scope = thread_scope_system>
class atomic : public atomic_operations<atomic<T, scope>, T, scope> {
    friend atomic_operations<atomic, T, scope>;
    alignas(sizeof(T)) mutable T value;
    HIPIFY_STD_FN T* address() const { return &value; }

  public:
    atomic() = default;
    HIPIFY_STD_FN constexpr atomic(T initial) : value(initial) {}
    atomic(const atomic&) = delete;
    atomic& operator=(const atomic&) = delete;
    HIPIFY_STD_FN T operator=(T desired) { return this->store(desired), desired; }
};

template <class T, thread_scope scope = thread_scope_system>
class atomic_ref : public atomic_operations<atomic_ref<T, scope>, std::remove_cv_t<T>, scope> {
    using Value = std::remove_cv_t<T>;
    friend atomic_operations<atomic_ref, Value, scope>;
    T* target;
    HIPIFY_STD_FN Value* address() const { return const_cast<Value*>(target); }

  public:
    static constexpr std::size_t required_alignment = sizeof(T);
    HIPIFY_STD_FN constexpr explicit atomic_ref(T& object) : target(&object) {}
    atomic_ref(const atomic_ref&) = default;
    atomic_ref& operator=(const atomic_ref&) = delete;
    HIPIFY_STD_FN Value operator=(Value desired) const { return this->store(desired), desired; }
};

namespace std {
using hipify_cuda::atomic, hipify_cuda::atomic_ref, hipify_cuda::atomic_thread_fence;
using ::std::memory_order, ::std::memory_order_relaxed, ::std::memory_order_consume, ::std::memory_order_acquire;
using ::std::memory_order_release, ::std::memory_order_acq_rel, ::std::memory_order_seq_cst;
}  // namespace std

}  // namespace hipify_cuda

#undef HIPIFY_ATOMIC
#undef HIPIFY_ATOMIC_SWAP
#undef HIPIFY_RETURN
}  // extern "C++"
#endif
#endif
