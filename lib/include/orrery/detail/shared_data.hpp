// Shared ownership in one word. An instance refers to dozens of clips and sets of weights, and with
// `std::shared_ptr` those references alone would take most of its kilobyte.
#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

namespace orrery::detail {

/// Data on the C++ heap that its last owner deletes.
class SharedData {
public:
    SharedData() = default;
    SharedData(const SharedData&) = delete;
    SharedData& operator=(const SharedData&) = delete;
    virtual ~SharedData() = default;

    /// Makes `held` own `data` in place of what it owns. Either may be null.
    template <class Data>
    static void hold(const Data*& held, const Data* data) noexcept {
        if (held == data) {
            return;
        }
        if (data != nullptr) {
            data->owners_.fetch_add(1, std::memory_order_relaxed);
        }
        const Data* const old = std::exchange(held, data);
        if (old != nullptr && old->owners_.fetch_sub(1, std::memory_order_acq_rel) == 1) {
            delete old;
        }
    }

private:
    mutable std::atomic<std::size_t> owners_ = 0;
};

template <class Data>
class SharedPointer {
public:
    SharedPointer() = default;
    explicit SharedPointer(const Data* data) noexcept { SharedData::hold(data_, data); }
    SharedPointer(const SharedPointer& other) noexcept : SharedPointer(other.data_) {}
    SharedPointer(SharedPointer&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}
    ~SharedPointer() { SharedData::hold<Data>(data_, nullptr); }

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): `hold` does nothing for the same data
    SharedPointer& operator=(const SharedPointer& other) noexcept {
        SharedData::hold(data_, other.data_);
        return *this;
    }
    SharedPointer& operator=(SharedPointer&& other) noexcept {
        std::swap(data_, other.data_);
        return *this;
    }

    const Data* get() const { return data_; }

private:
    const Data* data_ = nullptr;
};

}  // namespace orrery::detail
