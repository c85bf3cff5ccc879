// The terms in which the lists of targets are written.
#pragma once

#include "harness/case.hpp"
#include "harness/target.hpp"

#include <string>
#include <utility>
#include <vector>

namespace bench {

inline Figure frame_time(const Label& label) { return {label.name()}; }

inline Figure item_time(const Label& label) { return {label.name(), "ns_per_item"}; }

inline Target at_most(std::string title, double limit, const Figure& over, const Figure& under) {
    return {std::move(title), Bound::at_most, limit, {{{over}, {under}}}};
}

inline Target at_most(std::string title, double limit, const Label& over, const Label& under) {
    return at_most(std::move(title), limit, frame_time(over), frame_time(under));
}

inline std::string thread_words(std::size_t threads) {
    return threads == 1 ? "1 thread" : "2 threads";
}

template <class Visit>
void for_each_label(const std::vector<Group>& groups, const Visit& visit) {
    for (const Group& group : groups) {
        for (const Case& entry : group.cases) {
            visit(entry.label);
        }
    }
}

}  // namespace bench
