#include "gltf/budget.hpp"

#include "gltf/faults.hpp"

#include <algorithm>
#include <cassert>

namespace orrery::gltf {

void Budget::admit_file(std::uint64_t bytes, const std::string& subject) {
    assert(read_ <= limits_.file_bytes);
    if (bytes > limits_.file_bytes - read_) {
        throw Broken(subject + "has " + std::to_string(bytes) + " bytes, past the limit of " +
                     std::to_string(limits_.file_bytes) + " for a model and its buffers together");
    }
    read_ += bytes;
}

void Budget::charge(std::uint64_t bytes, const Json& element) {
    // In doubles, since a caller may lift a limit by making it the greatest integer.
    const double exact =
        static_cast<double>(limits_.decoded_bytes) +
        static_cast<double>(limits_.decoded_bytes_per_file_byte) * static_cast<double>(read_);
    const auto allowance = static_cast<std::uint64_t>(std::min(exact, 0x1p62));
    assert(decoded_ <= allowance && "the allowance never shrinks");
    if (bytes > allowance - decoded_) {
        element.fail("takes the decoded data past the limit of " + std::to_string(allowance) +
                     " bytes for a model of " + std::to_string(read_) + " bytes");
    }
    decoded_ += bytes;
}

std::uint64_t Budget::admit_elements(const Json& count) const {
    const std::uint64_t elements = count.count();
    if (elements > limits_.accessor_elements) {
        count.fail("is " + std::to_string(elements) + ", past the limit of " +
                   std::to_string(limits_.accessor_elements));
    }
    return elements;
}

}  // namespace orrery::gltf
