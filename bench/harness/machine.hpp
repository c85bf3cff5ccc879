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

/// What this process may run on. A machine whose cores are all alike, with no SMT, has one number.
struct Cores {
    std::size_t logical = 1;
    std::size_t physical = logical;
    std::size_t fast = physical;  ///< The physical cores that are not efficiency cores.
};

/// No more than `most` of any kind.
Cores count_cores(std::size_t most);

/// The processor, its caches, the memory and the compiler, as far as the system tells them.
std::vector<Fact> machine_facts(const Cores& cores);

/// 0 if the system does not tell it.
std::size_t memory_gibibytes();

/// The size of all the caches of the last level, or 0 if the system does not tell it.
std::size_t largest_cache_bytes();

}  // namespace bench
