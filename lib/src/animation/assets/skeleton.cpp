#include <orrery/animation/skeleton.hpp>

#include "animation/assets/assets.hpp"
#include "animation/assets/clip_data.hpp"
#include "animation/assets/skeleton_data.hpp"
#include "binding/poses.hpp"

#include <algorithm>
#include <string>

namespace orrery {
namespace detail {
namespace {

[[noreturn]] void fail_joint(std::size_t joint, const std::string& fault) {
    fail_build("joint " + std::to_string(joint) + ": " + fault);
}

/// Visits each joint once.
void check_forest(std::span<const std::uint32_t> parents) {
    std::vector<std::uint32_t> reached_from(parents.size(), no_parent);
    for (std::uint32_t start = 0; start < parents.size(); ++start) {
        std::uint32_t joint = start;
        for (; joint != no_parent && reached_from[joint] == no_parent; joint = parents[joint]) {
            if (parents[joint] != no_parent && parents[joint] >= parents.size()) {
                fail_joint(joint, "its parent " + std::to_string(parents[joint]) +
                                      " is not in the skeleton");
            }
            reached_from[joint] = start;
        }
        if (joint != no_parent && reached_from[joint] == start) {
            fail_joint(joint, "it is its own ancestor");
        }
    }
}

/// Checks the rest locals and gives each a TRS with a unit rotation.
void settle_rest(SkeletonData& skeleton) {
    for (const auto& [joint, matrix] : skeleton.matrices) {
        if (joint >= skeleton.rest.size()) {
            fail_joint(joint, "it has a matrix, but is not in the skeleton");
        }
        if (!finite(matrix)) {
            fail_joint(joint, "its rest matrix is not finite");
        }
        if (!nearly_affine(matrix, affine_tolerance)) {
            fail_joint(joint, "the last row of its rest matrix is not (0, 0, 0, 1)");
        }
        skeleton.rest[joint] = decompose(matrix, Trs{});
    }
    for (std::size_t joint = 0; joint < skeleton.rest.size(); ++joint) {
        auto& [t, r, s] = skeleton.rest[joint];
        if (!finite(t) || !finite(r) || !finite(s)) {
            fail_joint(joint, "its rest transform is not finite");
        }
        if (length(widen(r)) == 0) {
            fail_joint(joint, "its rest rotation is a zero quaternion");
        }
        r = without_noise(to_unit_length(r));
    }
}

void fill_rest_pose(SkeletonData& skeleton) {
    std::vector<Trs> locals = skeleton.rest;
    // A singular matrix can be split in many ways. A pose must go with the remainder of a node.
    for (const auto& [joint, matrix] : skeleton.matrices) {
        const SplitMatrix split = split_matrix(matrix, skeleton.rest[joint]);
        locals[joint] = split.trs;
        if (split.remainder) {
            skeleton.remainders.emplace_back(joint, *split.remainder);
        }
    }
    std::sort(skeleton.remainders.begin(), skeleton.remainders.end(),
              [](const auto& a, const auto& b) { return a.first < b.first; });
    Digest digest{skeleton.order_digest};
    for (std::size_t joint = 0; joint < locals.size(); ++joint) {
        const Trs& local = locals[joint];
        const std::size_t place = skeleton.places[joint];
        skeleton.runs[place / run_joints].rest.set_local(place % run_joints, local);
        skeleton.may_overflow =
            skeleton.may_overflow || std::max(largest(widen(local.translation)),
                                              largest(widen(local.scale))) > safe_magnitude;
        digest.add(skeleton.parents[joint]);
        for (const std::uint32_t bits :
             std::bit_cast<std::array<std::uint32_t, local_numbers>>(local)) {
            digest.add(bits);
        }
    }
    skeleton.rest_digest = digest.value;
}

Skeleton build_skeleton(std::span<const std::uint32_t> parents, const Values& rest,
                        std::span<const RestMatrix> matrices, std::vector<std::string> names,
                        const std::vector<bool>& seldom_posed) {
    if (parents.size() != rest.count) {
        fail_build(std::to_string(parents.size()) + " parents, but " + std::to_string(rest.count) +
                   " rest locals");
    }
    fail_unless(parents.size() <= max_nodes, "more joints than a hierarchy can hold");
    SkeletonData skeleton;
    skeleton.parents.assign(parents.begin(), parents.end());
    skeleton.first_root = std::find(parents.begin(), parents.end(), no_parent) - parents.begin();
    skeleton.rest.resize(parents.size());
    for (std::uint32_t joint = 0; joint < parents.size(); ++joint) {
        if (rest.channel == Channel::matrix) {
            skeleton.matrices.push_back({joint, read<Matrix4>(address(rest, joint))});
        } else {
            skeleton.rest[joint] = read_transform(rest, joint);
        }
    }
    skeleton.matrices.insert(skeleton.matrices.end(), matrices.begin(), matrices.end());
    check_forest(parents);
    settle_rest(skeleton);
    order_joints(skeleton, seldom_posed);
    fill_rest_pose(skeleton);
    skeleton.joint_names = NameTable(std::move(names));
    return parents.empty()
               ? Skeleton()
               : Assets::share<Skeleton>(std::make_shared<SkeletonData>(std::move(skeleton)));
}

}  // namespace

std::vector<std::uint32_t> parents_first(std::span<const std::uint32_t> parents) {
    std::vector<std::uint32_t> order(parents.size()), unknown;
    std::vector<std::uint32_t> levels(parents.size());  // From 1, or 0 while it is not known.
    for (std::uint32_t start = 0; start < parents.size(); ++start) {
        order[start] = start;
        std::uint32_t joint = start;
        for (; joint != no_parent && levels[joint] == 0; joint = parents[joint]) {
            unknown.push_back(joint);
        }
        for (std::uint32_t level = joint != no_parent ? levels[joint] : 0; !unknown.empty();
             unknown.pop_back()) {
            levels[unknown.back()] = ++level;
        }
    }
    std::stable_sort(order.begin(), order.end(),
                     [&](std::uint32_t a, std::uint32_t b) { return levels[a] < levels[b]; });
    return order;
}

Result<Skeleton> make_skeleton(std::span<const std::uint32_t> parents, const Values& rest,
                               std::span<const RestMatrix> matrices, std::vector<std::string> names,
                               const std::vector<bool>& seldom_posed) noexcept {
    return build_asset<Skeleton>({}, [&] {
        return build_skeleton(parents, rest, matrices, std::move(names), seldom_posed);
    });
}

Result<Skeleton> make_skeleton(std::span<const std::uint32_t> parents,
                               const Values& rest) noexcept {
    return make_skeleton(parents, rest, {}, {}, {});
}

}  // namespace detail

std::span<const std::uint32_t> Skeleton::parents() const noexcept {
    return data_ ? std::span(data_->parents) : std::span<const std::uint32_t>();
}

detail::Trs Skeleton::plain_rest(std::size_t joint) const noexcept {
    return joint < joint_count() ? data_->rest[joint] : detail::Trs{};
}

}  // namespace orrery
