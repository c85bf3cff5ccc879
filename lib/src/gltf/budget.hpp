#pragma once

#include "gltf/json.hpp"

#include <orrery/gltf/load.hpp>

#include <cstdint>
#include <string>

namespace orrery::gltf {

/// Holds one load to its `Limits`. Memory is asked for here before it is taken.
class Budget {
public:
    explicit Budget(const Limits& limits) : limits_(limits) {}

    /// Counts a file that is about to be read, which `subject` names if it is not the model's own.
    void admit_file(std::uint64_t bytes, const std::string& subject);

    /// Counts memory whose size `element` states, rather than takes up in the file.
    void charge(std::uint64_t bytes, const Json& element);

    /// The `count` of an accessor.
    std::uint64_t admit_elements(const Json& count) const;

private:
    Limits limits_;
    std::uint64_t read_ = 0;
    std::uint64_t decoded_ = 0;
};

}  // namespace orrery::gltf
