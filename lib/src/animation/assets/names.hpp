// The names of a skeleton's joints and curves, and how those of two skeletons are matched.
#pragma once

#include <orrery/animation/clip.hpp>

#include <orrery/animation/skeleton.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::detail {

/// Names by position, which may be empty and may repeat, with an index. Only making one allocates.
class NameTable {
public:
    NameTable() = default;
    explicit NameTable(std::vector<std::string> names);

    std::span<const std::string> names() const { return names_; }
    bool has_names() const { return !sorted_.empty(); }

    /// Empty past the last.
    std::string_view at(std::size_t position) const {
        return position < names_.size() ? std::string_view(names_[position]) : std::string_view();
    }

    /// The first with exactly this name, which is never found if it is empty.
    std::optional<std::uint32_t> find(std::string_view name) const;

    /// The same, or failing that the first that differs only in its prefix.
    std::optional<std::uint32_t> find_like(std::string_view name) const;

    /// Equal for tables of the same names in the same order.
    std::uint64_t digest() const { return digest_; }

private:
    std::vector<std::string> names_;
    std::vector<std::uint32_t> sorted_;  ///< Those that are not empty, by bare name and then whole.
    std::uint64_t digest_ = 0;
};

/// Whether the names show that a position means one thing in `made_for` and another in `used_with`.
bool lies_elsewhere(const NameTable& made_for, const NameTable& used_with, std::uint32_t position);

/// For each joint and each curve of one skeleton, its position in another, or `no_index`. No two
/// have the same.
struct Matches {
    std::vector<std::uint32_t> joints, curves;
};

/// Fails the build unless these can be the pairs of a binding.
void check_pairs(const SkeletonData& from, const SkeletonData& to, std::span<const NamePair> pairs);

Matches match_names(const SkeletonData& from, const SkeletonData& to,
                    std::span<const NamePair> pairs = {});

/// Fails the build of a "clip" or a "skin" unless both skeletons have names.
void check_names(const char* kind, const SkeletonData* from, const SkeletonData* to);

/// The name, or for lack of one something like "joint 5".
std::string name_or_number(const NameTable& table, const char* kind, std::uint32_t position);

}  // namespace orrery::detail
