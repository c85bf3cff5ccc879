// A plain integer by which one thread tells others that some data is ready.
#pragma once

#include <atomic>

namespace orrery::detail::published {

/// Sees all that the storing thread wrote before the value.
template <class T>
T load(const T& value) {
#if defined(__GNUC__)
    return __atomic_load_n(&value, __ATOMIC_ACQUIRE);
#else
    return std::atomic_ref<T>(const_cast<T&>(value)).load(std::memory_order_acquire);
#endif
}

template <class T>
void store(T& value, T desired) {
#if defined(__GNUC__)
    __atomic_store_n(&value, desired, __ATOMIC_RELEASE);
#else
    std::atomic_ref<T>(value).store(desired, std::memory_order_release);
#endif
}

}  // namespace orrery::detail::published
