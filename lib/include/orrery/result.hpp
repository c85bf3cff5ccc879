#pragma once

#include <optional>
#include <string>
#include <utility>

namespace orrery {

/// An asset that was built or loaded, or a message that says what is wrong with its data.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : value_(std::move(value)) {}

    static Result failure(std::string message) {
        Result result;
        message.swap(result.error_);
        return result;
    }

    explicit operator bool() const { return value_.has_value(); }

    /// The asset. Only for a result that is true.
    const T& operator*() const& { return *value_; }
    T operator*() && { return *std::move(value_); }
    const T* operator->() const { return &*value_; }

    /// Empty for a result that is true.
    const std::string& error() const { return error_; }

private:
    Result() = default;

    std::optional<T> value_;
    std::string error_;
};

}  // namespace orrery
