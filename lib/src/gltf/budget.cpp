#include "gltf/budget.hpp"

#include "gltf/faults.hpp"

#include <algorithm>
#include <cassert>
#include <limits>

namespace orrery::gltf {
namespace {

/// The most bytes that an array can have, kept clear of the end of 64 bits.
constexpr std::uint64_t addressable_bytes =
    std::min<std::uint64_t>(std::numeric_limits<std::ptrdiff_t>::max(), std::uint64_t{1} << 62);

}  // namespace

Budget::Budget(const Limits& limits) : limits_(limits) {
    limits_.file_bytes = std::min(limits.file_bytes, addressable_bytes);
    limits_.accessor_elements = std::min(limits.accessor_elements, addressable_bytes);
}

void Budget::admit_file(std::uint64_t bytes, const std::string& subject) {
    assert(read_ <= limits_.file_bytes);
    if (bytes > limits_.file_bytes - read_) {
        throw Broken(subject + "has " + std::to_string(bytes) + " bytes, past the limit of " +
                     std::to_string(limits_.file_bytes) + " for a model and its buffers together");
    }
    read_ += bytes;
}

std::size_t Budget::charge(std::uint64_t count, std::uint64_t bytes_each, const Json& element) {
    expect_room(count, bytes_each, element);
    decoded_ += count * bytes_each;
    return static_cast<std::size_t>(count * bytes_each);
}

void Budget::expect_room(std::uint64_t count, std::uint64_t bytes_each, const Json& element) const {
    // In doubles, since a caller may lift a limit by making it the greatest integer.
    const double exact =
        static_cast<double>(limits_.decoded_bytes) +
        static_cast<double>(limits_.decoded_bytes_per_file_byte) * static_cast<double>(read_);
    const auto allowance =
        static_cast<std::uint64_t>(std::min(exact, static_cast<double>(addressable_bytes)));
    assert(decoded_ <= allowance && "the allowance never shrinks");
    if (bytes_each != 0 && count > (allowance - decoded_) / bytes_each) {
        element.fail("takes the decoded data past the limit of " + std::to_string(allowance) +
                     " bytes for a model of " + std::to_string(read_) + " bytes");
    }
}

std::size_t Budget::admit_elements(const Json& count) const {
    const std::uint64_t elements = count.count();
    if (elements > limits_.accessor_elements) {
        count.fail("is " + std::to_string(elements) + ", past the limit of " +
                   std::to_string(limits_.accessor_elements));
    }
    return static_cast<std::size_t>(elements);
}

void Budget::admit_elements(std::uint64_t count, const Json& element) const {
    if (count > limits_.accessor_elements) {
        element.fail("has an array of " + std::to_string(count) + " elements, past the limit of " +
                     std::to_string(limits_.accessor_elements));
    }
}

}  // namespace orrery::gltf
