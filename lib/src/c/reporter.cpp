#include "c/reporter.hpp"

#include "binding/refusals.hpp"
#include "c/statuses.hpp"

#include <algorithm>

namespace orrery::c {
namespace {

// Not a member, since calls that take one hierarchy as const may be refused on several threads.
thread_local Status latest_refusal;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// A message starts with the file and ends with the cause, so what goes is the middle.
template <std::size_t room>
void copy_message(std::string_view message, char (&out)[room]) {
    constexpr std::string_view gap = "...";
    char* end = out;
    if (message.size() >= room) {
        std::size_t head = room / 4, tail = message.size() - (room - 1 - head - gap.size());
        while (head > 0 && continues_character(message[head])) {
            --head;
        }
        while (tail < message.size() && continues_character(message[tail])) {
            ++tail;
        }
        end = std::copy(gap.begin(), gap.end(), std::copy_n(message.begin(), head, end));
        message.remove_prefix(tail);
    }
    *std::copy(message.begin(), message.end(), end) = '\0';
}

}  // namespace

void describe_refusal(OrreryRefusal* refusal, const Fault& fault, std::string_view message) {
    if (refusal != nullptr) {
        refusal->status = fault.status;
        refusal->index = fault.index;
        refusal->node = fault.node.bits();
        refusal->call = fault.call;
        copy_message(message, refusal->message);
    }
}

const Reporter& Reporter::of_no_object() {
    static constinit const Reporter reporter(nullptr, nullptr);
    return reporter;
}

void Reporter::report(const Fault& fault) const {
    const char* const cause = orrery_describe(fault.status);
    if (handler_ == nullptr) {
        return detail::print_refusal(printed_, fault.call, fault.node, fault.index, cause);
    }
    OrreryRefusal refusal{};
    describe_refusal(&refusal, fault, cause);
    handler_(context_, &refusal);
}

void Reporter::operator()(const Refusal& refusal) const {
    const Status status = refusal.status;
    report({refusal.call, status_of(status.error), status.index, status.node});
    // Afterwards, as the handler may have been refused something by another hierarchy.
    latest_refusal = status;
}

Status Reporter::latest() { return latest_refusal; }

}  // namespace orrery::c
