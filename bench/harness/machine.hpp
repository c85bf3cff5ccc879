#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace bench {

/// Something that a reader of the figures should know, such as the processor.
struct Fact {
    std::string name{};
    std::string value{};
};

/// The processor, its caches, the memory and the compiler, as far as the system tells them.
std::vector<Fact> machine_facts();

/// 0 if the system does not tell it.
std::size_t memory_gibibytes();

/// The size of the largest cache, or 0 if the system does not tell it.
std::size_t largest_cache_bytes();

}  // namespace bench
