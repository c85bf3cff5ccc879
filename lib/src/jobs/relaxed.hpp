// Relaxed atomic access to plain integers, which are shared between threads only at times.
// Not std::atomic_ref alone: Apple's standard library gained that late.
#pragma once

#include <atomic>

namespace orrery::detail::relaxed {

#if defined(__GNUC__)

template <class T>
T load(const T& value) {
    return __atomic_load_n(&value, __ATOMIC_RELAXED);
}

template <class T>
void store(T& value, T desired) {
    __atomic_store_n(&value, desired, __ATOMIC_RELAXED);
}

template <class T>
bool replace(T& value, T& expected, T desired) {
    return __atomic_compare_exchange_n(&value, &expected, desired, true, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED);
}

#else

template <class T>
T load(const T& value) {
    return std::atomic_ref<T>(const_cast<T&>(value)).load(std::memory_order_relaxed);
}

template <class T>
void store(T& value, T desired) {
    std::atomic_ref<T>(value).store(desired, std::memory_order_relaxed);
}

template <class T>
bool replace(T& value, T& expected, T desired) {
    return std::atomic_ref<T>(value).compare_exchange_weak(expected, desired,
                                                           std::memory_order_relaxed);
}

#endif

/// value = next(value), with no write where that changes nothing.
template <class T, class Next>
void change(T& value, Next next) {
    T seen = load(value);
    while (next(seen) != seen && !replace(value, seen, static_cast<T>(next(seen)))) {
    }
}

template <class T>
void set_bits(T& value, T bits) {
    change(value, [bits](T seen) { return seen | bits; });
}

template <class T>
void lower(T& value, T limit) {
    change(value, [limit](T seen) { return seen < limit ? seen : limit; });
}

template <class T>
void raise(T& value, T limit) {
    change(value, [limit](T seen) { return seen > limit ? seen : limit; });
}

}  // namespace orrery::detail::relaxed
