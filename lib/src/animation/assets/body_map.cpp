#include "animation/assets/body_map.hpp"

#include <algorithm>

namespace orrery::detail {
namespace {

/// A direction of the target's that is to be turned to one of the source's.
struct Bearing {
    Double3 from, to;
    double weight;
};

/// The turn that best does so for all of them, and where several do, the nearest to `prior`.
DoubleQuat best_turn(std::span<const Bearing> bearings, const DoubleQuat& prior) {
    // The sum of the cosines is a quadratic form of the quaternion. Its matrix, made positive and
    // squared many times, projects onto the best ones.
    using Matrix = std::array<DoubleQuat, 4>;
    const auto apply = [](const Matrix& m, const DoubleQuat& q) {
        return m[0] * q.x + m[1] * q.y + m[2] * q.z + m[3] * q.w;
    };
    Matrix form{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    for (DoubleQuat& column : form) {
        const DoubleQuat unit = std::exchange(column, {0, 0, 0, 0});
        for (const Bearing& bearing : bearings) {
            column = column + (unit - value_of(normalized(bearing.to)) * unit *
                                          value_of(normalized(bearing.from))) *
                                  bearing.weight;
        }
    }
    for (int squaring = 0; squaring < 10; ++squaring) {
        const Matrix before = form;
        const double trace = form[0].x + form[1].y + form[2].z + form[3].w;
        for (DoubleQuat& column : form) {
            column = apply(before, column) * (1 / (trace * trace));
        }
    }
    const DoubleQuat nearest = apply(form, prior);
    return normalized(
        length(nearest) > 1e-6
            ? nearest
            : *std::ranges::max_element(form, {}, [](const DoubleQuat& q) { return dot(q, q); }));
}

class BodyMapper {
public:
    BodyMapper(BodyMap& map, const PosedTracks& posed)
        : map_(map), posed_(posed), children_(map.joints.size()), counts_(map.joints.size(), 1) {}

    void run() {
        for (const std::uint32_t joint : map_.to.order) {
            const std::uint32_t parent = map_.to.skeleton.parents[joint];
            own(joint).above = map_[parent].source != no_index ? parent : map_[parent].above;
            if (map_[joint].source != no_index) {
                children_[map_[joint].above + 1U].push_back(joint);
                matched_.push_back(joint);
            }
        }
        std::for_each(matched_.rbegin(), matched_.rend(), [&](std::uint32_t joint) {
            counts_[map_[joint].above + 1U] += counts_[joint + 1];
        });
        find_travellers();
        measure_bodies();
        for (const std::uint32_t joint : matched_) {
            const bool has_bone = !map_[joint].travels && is_bone(joint);
            own(joint).scale =
                has_bone ? length(offset(joint)) / length(source_offset(joint)) : map_.scale;
            const std::vector<Bearing> bearings = bearings_of(joint);
            const DoubleQuat& prior = map_[map_[joint].above].alignment;
            own(joint).alignment = bearings.empty() ? prior : best_turn(bearings, prior);
        }
    }

private:
    BodyMap::Joint& own(std::uint32_t joint) { return map_.joints[joint + 1]; }
    std::span<const std::uint32_t> children(std::uint32_t joint) const {
        return children_[joint + 1U];
    }

    // From the joint above, at rest.
    Double3 offset(std::uint32_t joint) const {
        return map_.to[joint].world.position - map_.to[map_[joint].above].world.position;
    }
    Double3 source_offset(std::uint32_t joint) const {
        return map_.from[map_[joint].source].world.position -
               map_.from[map_[map_[joint].above].source].world.position;
    }

    bool is_bone(std::uint32_t joint) const {
        return length(offset(joint)) > 1e-4 * map_.to.size &&
               length(source_offset(joint)) > 1e-4 * map_.from.size;
    }

    /// As a root or an armature does, it lies where its parent does.
    bool is_on_ground(std::uint32_t joint) const {
        const std::uint32_t source = map_[joint].source;
        return length(map_.from[source].world.position -
                      map_.from.parent_of(source).world.position) <= 1e-3 * map_.from.size;
    }

    void find_travellers() {
        const auto may_be_hips = [&](std::uint32_t joint) {
            return children(joint).size() > 1 ||
                   !posed_.moving({&map_[joint].source, 1}, {Property::translation}).empty();
        };
        for (const std::uint32_t top : children(no_parent)) {
            own(top).travels = true;
        }
        for (const std::uint32_t joint : matched_) {
            if (!map_[joint].travels) {
                continue;
            }
            const std::span<const std::uint32_t> below = children(joint);
            const bool has_bones =
                std::ranges::any_of(below, [&](std::uint32_t child) { return is_bone(child); });
            const bool carries =
                !has_bones || (is_on_ground(joint) && std::ranges::any_of(below, may_be_hips));
            for (const std::uint32_t child : below) {
                own(child).travels = carries;
            }
            if (!carries &&
                (map_.hips == no_parent || counts_[joint + 1] > counts_[map_.hips + 1])) {
                map_.hips = joint;
            }
        }
        for (const std::uint32_t joint : matched_) {
            map_.hips = map_.hips == no_parent && is_bone(joint) ? joint : map_.hips;
        }
    }

    /// By the height of the hips, or where that says nothing, by the length of the bones.
    void measure_bodies() {
        double size = 0, source_size = 0;
        if (map_.hips != no_parent) {
            size = offset(map_.hips).y;
            source_size = source_offset(map_.hips).y;
        }
        if (!(size > 0.1 * map_.to.size && source_size > 0.1 * map_.from.size)) {
            size = source_size = 0;
            for (const std::uint32_t joint : matched_) {
                size += !map_[joint].travels ? length(offset(joint)) : 0;
                source_size += !map_[joint].travels ? length(source_offset(joint)) : 0;
            }
        }
        map_.scale = size > 0 && source_size > 0 ? size / source_size : 1;
    }

    std::vector<Bearing> bearings_of(std::uint32_t joint) const {
        std::vector<Bearing> bearings;
        for (const std::uint32_t child : children(joint)) {
            if (!map_[child].travels && is_bone(child)) {
                // Thighs may leave the hips upwards or downwards, and must not outweigh the spine.
                bearings.push_back({offset(child), source_offset(child),
                                    joint == map_.hips ? counts_[child + 1] : 1});
            }
        }
        // The last bone of a limb has no end. It is taken to run along the same axis of its joint
        // as the one before it does, if both skeletons seem to have such an axis.
        const std::uint32_t source = map_[joint].source;
        const Double3 axis =
            normalized(vector_of(rest_value(map_.to.skeleton, joint, Property::translation)));
        const Double3 source_axis =
            normalized(vector_of(rest_value(map_.from.skeleton, source, Property::translation)));
        const Bearing tip{map_.to[joint].world.basis * axis,
                          map_.from[source].world.basis * source_axis, 1};
        if (children(joint).empty() && length(tip.from) * length(tip.to) > 0 &&
            (std::min(largest(axis), largest(source_axis)) > 0.98 ||
             dot(axis, source_axis) > 0.9998)) {
            bearings.push_back(tip);
        }
        return bearings;
    }

    BodyMap& map_;
    const PosedTracks& posed_;
    std::vector<std::uint32_t> matched_;  ///< Parents first.

    // By joint plus one, and of the joints that have a source alone.
    std::vector<std::vector<std::uint32_t>> children_;
    std::vector<double> counts_;  ///< The size of its subtree.
};

}  // namespace

RestWorlds::RestWorlds(const SkeletonData& data)
    : skeleton(data), order(parents_first(data.parents)), joints(order.size() + 1) {
    Double3 low{}, high{};
    for (const std::uint32_t joint : order) {
        const Joint& parent = parent_of(joint);
        const Trs local = data.rest_local(joint);
        joints[joint + 1] = {
            parent.world * data.rest_affine(joint),
            normalized(parent.rotation * reflect(widen(local.rotation), parent.signs)),
            times(parent.signs, signs(local.scale)), parent.depth + 1};
        const auto [x, y, z] = joints[joint + 1].world.position;
        low = {std::min(low.x, x), std::min(low.y, y), std::min(low.z, z)};
        high = {std::max(high.x, x), std::max(high.y, y), std::max(high.z, z)};
    }
    size = largest(high - low);
}

BodyMap::BodyMap(const SkeletonData& source, const SkeletonData& target,
                 std::span<const std::uint32_t> matches, const PosedTracks& posed)
    : from(source), to(target), joints(to.joints.size()) {
    for (std::uint32_t joint = 0; joint < matches.size(); ++joint) {
        if (matches[joint] != no_index) {
            joints[matches[joint] + 1].source = joint;
        }
    }
    BodyMapper(*this, posed).run();
}

}  // namespace orrery::detail
