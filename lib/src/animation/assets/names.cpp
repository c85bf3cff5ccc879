#include "animation/assets/names.hpp"

#include "animation/assets/assets.hpp"
#include "animation/assets/skeleton_data.hpp"

#include <orrery/status.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace orrery::detail {
namespace {

/// Without the namespaces and paths that exporters put in front, as in `Armature|mixamorig:Hips`.
/// Those that allow no colon make that `mixamorig_Hips` or `mixamorigHips`.
std::string_view bare_name(std::string_view name) {
    const auto from = [&](std::size_t start) {
        return start < name.size() ? name.substr(start) : name;
    };
    name = from(name.find_last_of(":|") + 1);
    constexpr std::string_view mixamo = "mixamorig";
    return name.starts_with(mixamo) ? from(name.find_first_not_of("0123456789_", mixamo.size()))
                                    : name;
}

std::string_view whole_name(std::string_view name) { return name; }

std::pair<std::string_view, std::string_view> sort_key(std::string_view name) {
    return {bare_name(name), name};
}

/// The joints or the curves of a skeleton. A joint's owner is its parent, and a curve's its joint.
struct NamedItems {
    const NameTable& table;
    std::span<const std::uint32_t> owners;
    std::vector<std::uint32_t> order;  ///< Owners before what they own, and else by position.
};

class NameMatcher {
public:
    /// Without `joints` the items are joints, and own each other. With it they are curves.
    NameMatcher(const NamedItems& from, const NamedItems& to,
                const std::vector<std::uint32_t>* joints)
        : from_(from),
          to_(to),
          joints_(joints),
          matches_(from.order.size(), no_index),
          taken_(to.order.size()) {}

    /// Takes valid pairs.
    std::vector<std::uint32_t> match(std::span<const NamePair> pairs = {}) && {
        constexpr std::uint32_t left_out = no_index - 1;
        for (const NamePair& pair : pairs) {
            const std::uint32_t match = to_.table.find_like(pair.to).value_or(left_out);
            matches_[from_.table.find_like(pair.from).value_or(0)] = match;
            if (match != left_out) {
                taken_[match] = true;
            }
        }
        match_by(whole_name);
        match_by(bare_name);
        std::ranges::replace(matches_, left_out, no_index);
        return std::move(matches_);
    }

private:
    /// The free items of one name, the next to take at the back.
    struct Namesakes {
        std::size_t wanted = 0, offered = 0;  ///< How many each side has, to begin with.
        std::vector<std::uint32_t> all;
        std::map<std::uint32_t, std::vector<std::uint32_t>> by_owner;
    };

    void match_by(std::string_view (*key)(std::string_view)) {
        std::map<std::string_view, Namesakes> free;
        for (std::size_t left = to_.order.size(); left-- > 0;) {
            if (const std::uint32_t item = to_.order[left]; !taken_[item]) {
                Namesakes& namesakes = free[key(to_.table.at(item))];
                ++namesakes.offered;
                namesakes.all.push_back(item);
                namesakes.by_owner[to_.owners[item]].push_back(item);
            }
        }
        const auto for_each_unmatched = [&](const auto& visit) {
            for (const std::uint32_t item : from_.order) {
                // Exporters seldom name morph targets, whose order in their mesh is then their
                // name.
                const std::string_view name = key(from_.table.at(item));
                if (matches_[item] == no_index && (joints_ != nullptr || !name.empty())) {
                    visit(item, free[name], !name.empty());
                }
            }
        };
        for_each_unmatched([](std::uint32_t, Namesakes& namesakes, bool) { ++namesakes.wanted; });
        for_each_unmatched([&](std::uint32_t item, Namesakes& namesakes, bool named) {
            if (named && namesakes.wanted == 1 && namesakes.offered == 1) {
                take(item, namesakes.all);
            } else if (const std::optional<std::uint32_t> owner = matched_owner(item)) {
                take(item, namesakes.by_owner[*owner]);
            }
        });
        // The rest go by their order, which is only a fair guess if both sides have as many.
        for_each_unmatched([&](std::uint32_t item, Namesakes& namesakes, bool named) {
            if (named && namesakes.wanted == namesakes.offered) {
                take(item, namesakes.all);
            }
        });
    }

    std::optional<std::uint32_t> matched_owner(std::uint32_t item) const {
        const std::uint32_t owner = from_.owners[item];
        if (owner == no_parent) {
            return no_parent;
        }
        const std::uint32_t match = (joints_ != nullptr ? *joints_ : matches_)[owner];
        return match != no_index ? std::optional(match) : std::nullopt;
    }

    /// Matches `item` with the last of `candidates` that is free, if one is.
    void take(std::uint32_t item, std::vector<std::uint32_t>& candidates) {
        while (!candidates.empty() && matches_[item] == no_index) {
            if (!taken_[candidates.back()]) {
                matches_[item] = candidates.back();
                taken_[candidates.back()] = true;
            }
            candidates.pop_back();
        }
    }

    const NamedItems& from_;
    const NamedItems& to_;
    const std::vector<std::uint32_t>* joints_;
    std::vector<std::uint32_t> matches_;
    std::vector<bool> taken_;
};

std::vector<std::uint32_t> in_order(std::size_t count) {
    std::vector<std::uint32_t> positions(count);
    std::iota(positions.begin(), positions.end(), 0U);
    return positions;
}

}  // namespace

NameTable::NameTable(std::vector<std::string> names) : names_(std::move(names)) {
    Digest digest;
    for (std::uint32_t position = 0; position < names_.size(); ++position) {
        for (const char letter : names_[position]) {
            digest.add(static_cast<unsigned char>(letter));
        }
        digest.add(0x100);  // No letter has this value.
        digest_ = digest.value;
        if (!names_[position].empty()) {
            sorted_.push_back(position);
        }
    }
    std::stable_sort(sorted_.begin(), sorted_.end(), [this](std::uint32_t a, std::uint32_t b) {
        return sort_key(names_[a]) < sort_key(names_[b]);
    });
}

std::optional<std::uint32_t> NameTable::find(std::string_view name) const {
    const auto found = std::partition_point(sorted_.begin(), sorted_.end(), [&](std::uint32_t i) {
        return sort_key(names_[i]) < sort_key(name);
    });
    return found != sorted_.end() && names_[*found] == name ? std::optional(*found) : std::nullopt;
}

std::optional<std::uint32_t> NameTable::find_like(std::string_view name) const {
    if (const std::optional<std::uint32_t> exact = find(name)) {
        return exact;
    }
    const std::string_view bare = bare_name(name);
    const auto found = std::partition_point(sorted_.begin(), sorted_.end(), [&](std::uint32_t i) {
        return bare_name(names_[i]) < bare;
    });
    return found != sorted_.end() && bare_name(names_[*found]) == bare ? std::optional(*found)
                                                                       : std::nullopt;
}

bool lies_elsewhere(const NameTable& made_for, const NameTable& used_with, std::uint32_t position) {
    const std::string_view meant = made_for.at(position), found = used_with.at(position);
    if (meant == found) {
        return false;
    }
    if (bare_name(meant) == bare_name(found)) {
        return used_with.find(meant).has_value();
    }
    return (!meant.empty() && !found.empty()) || used_with.find_like(meant) ||
           made_for.find_like(found);
}

void check_pairs(const SkeletonData& from, const SkeletonData& to,
                 std::span<const NamePair> pairs) {
    std::set<std::uint32_t> sources, targets;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        const auto fail = [&](std::string_view name, const char* text) {
            fail_build("pair " + std::to_string(i) + ": " + std::string(name) + text);
        };
        const std::optional<std::uint32_t> source = from.joint_names.find_like(pairs[i].from),
                                           target = to.joint_names.find_like(pairs[i].to);
        if (!source || !sources.insert(*source).second) {
            fail(pairs[i].from,
                 source ? " is in an earlier pair" : " is no joint of the clip's skeleton");
        }
        if (!pairs[i].to.empty() && (!target || !targets.insert(*target).second)) {
            fail(pairs[i].to, target ? " is in an earlier pair" : " is no joint of the skeleton");
        }
    }
}

Matches match_names(const SkeletonData& from, const SkeletonData& to,
                    std::span<const NamePair> pairs) {
    Matches matches;
    const std::span<const std::string> ours = from.joint_names.names();
    const std::span<const std::string> theirs = to.joint_names.names();
    if (pairs.empty() && from.parents == to.parents &&
        std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end())) {
        // This way the joints that have no name match too.
        matches.joints = in_order(from.parents.size());
    } else {
        const auto joints_of = [](const SkeletonData& skeleton) {
            return NamedItems{skeleton.joint_names, skeleton.parents,
                              parents_first(skeleton.parents)};
        };
        matches.joints = NameMatcher(joints_of(from), joints_of(to), nullptr).match(pairs);
    }
    const auto curves_of = [](const SkeletonData& skeleton) {
        return NamedItems{skeleton.curve_names, skeleton.curve_joints,
                          in_order(skeleton.curves.size())};
    };
    matches.curves = NameMatcher(curves_of(from), curves_of(to), &matches.joints).match();
    return matches;
}

void check_names(const char* kind, const SkeletonData* from, const SkeletonData* to) {
    if (!has_names(from)) {
        fail_build(std::string("the ") + kind + " has no joint names: `named_after` gives it some");
    }
    fail_unless(has_names(to), "the skeleton has no joint names: `with_joint_names` gives it some");
}

std::string name_or_number(const NameTable& table, const char* kind, std::uint32_t position) {
    const std::string_view name = table.at(position);
    return name.empty() ? std::string(kind) + ' ' + std::to_string(position) : std::string(name);
}

}  // namespace orrery::detail
