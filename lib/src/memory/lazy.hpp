#pragma once

#include <cstddef>
#include <new>
#include <type_traits>

namespace orrery::detail {

/// Room on the stack for a large object that is seldom needed. GCC would fill an empty
/// `std::optional` with zeros.
template <class T>
class Lazy {
public:
    static_assert(std::is_trivially_destructible_v<T>);

    /// The first call makes the object from `arguments`.
    template <class... Arguments>
    T& get(const Arguments&... arguments) {
        return object_ != nullptr ? *object_ : *(object_ = new (bytes_) T(arguments...));
    }

private:
    T* object_ = nullptr;
    alignas(T) std::byte bytes_[sizeof(T)];
};

}  // namespace orrery::detail
