#pragma once

#include "gltf/json.hpp"

#include <orrery/gltf/load.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace orrery::gltf {

/// Holds one load to its `Limits`. Memory is asked for here before it is taken. However high the
/// limits, nothing is admitted that a `std::size_t` cannot hold, so that no size wraps on 32 bits.
class Budget {
public:
    explicit Budget(const Limits& limits);

    /// Counts a file that is about to be read, which `subject` names if it is not the model's own.
    void admit_file(std::uint64_t bytes, const std::string& subject);

    /// Counts memory whose size `element` states, rather than takes up in the file: `count` things
    /// of `bytes_each`. Gives their product, which callers leave to this since it may overflow.
    std::size_t charge(std::uint64_t count, std::uint64_t bytes_each, const Json& element);

    /// Checks as `charge` does, for memory that is soon given back.
    void expect_room(std::uint64_t count, std::uint64_t bytes_each, const Json& element) const;

    /// The `count` of an accessor.
    std::size_t admit_elements(const Json& count) const;

    /// The same, for a count that is in the compressed data of `element`.
    void admit_elements(std::uint64_t count, const Json& element) const;

private:
    Limits limits_;
    std::uint64_t read_ = 0;
    std::uint64_t decoded_ = 0;
};

}  // namespace orrery::gltf
