// Refusals, on their way to a C caller and to its handler.
#pragma once

#include <orrery/c/host.h>
#include <orrery/status.hpp>

#include <atomic>
#include <cstdint>
#include <string_view>

namespace orrery::c {

/// An `OrreryRefusal` without its message.
struct Fault {
    const char* call = "";
    OrreryStatus status = ORRERY_OK;
    std::uint32_t index = no_index;
    Node node{};
};

/// Fills `refusal`, unless it is null.
void describe_refusal(OrreryRefusal* refusal, const Fault& fault, std::string_view message);

/// The handler of one hierarchy or forest. It hears of the C++ calls' refusals and of the C API's.
class Reporter {
public:
    constexpr Reporter(OrreryHandler handler, void* context)
        : handler_(handler), context_(context) {}

    /// The copy counts its refusals afresh.
    Reporter(const Reporter& other) : Reporter(other.handler_, other.context_) {}
    Reporter& operator=(const Reporter&) = delete;

    /// For calls on a null object: the default handler.
    static const Reporter& of_no_object();

    void report(const Fault& fault) const;

    /// What to give C++ as a handler.
    void operator()(const Refusal& refusal) const;

    /// The latest refusal that C++ has made on this thread. Some C++ calls give only a dead handle
    /// or a message, and tell their cause to the handler alone, before they return.
    static Status latest();

private:
    OrreryHandler handler_;
    void* context_;
    mutable std::atomic<std::uint64_t> printed_ = 0;
};

}  // namespace orrery::c
