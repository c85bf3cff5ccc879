#pragma once

#include <string>
#include <utility>

namespace orrery {

/// An asset that was built or loaded, or a message that says what is wrong with its data.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : value_(std::move(value)), succeeded_(true) {}

    static Result failure(std::string message, T value = {}) {
        Result result;
        result.value_ = std::move(value);
        message.swap(result.message_);
        return result;
    }

    explicit operator bool() const { return succeeded_; }

    /// The asset. After a failure it is an empty one, which a rig refuses, and from which nothing
    /// can be derived: so in a chain of calls, the last result has the first failure's message.
    const T& operator*() const& { return value_; }
    T operator*() && { return std::move(value_); }
    const T* operator->() const { return &value_; }

    /// Empty for a result that is true.
    const std::string& message() const { return message_; }

private:
    Result() = default;

    T value_{};
    bool succeeded_ = false;
    std::string message_;
};

}  // namespace orrery
