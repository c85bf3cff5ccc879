// Fits tracks to another body. Between matching joints each value is mapped linearly, and so key by
// key. Only where a joint that the target lacks moves in between is a track resampled.

#include "animation/assets/body_map.hpp"

#include <algorithm>

namespace orrery::detail {
namespace {

bool nearly_equal(const DoubleQuat& a, const DoubleQuat& b) {
    return length(a - b) <= 2e-5 * length(b);
}

bool same_turn(const DoubleQuat& a, const DoubleQuat& b) {
    return nearly_equal(dot(a, b) < 0 ? a * -1 : a, b);
}

/// Makes the tracks of one of the target's joints.
class JointFitter {
public:
    JointFitter(const BodyMap& map, const PosedTracks& posed, std::uint32_t joint, bool additive,
                std::vector<Track>& tracks)
        : map_(map),
          posed_(posed),
          joint_(joint),
          source_(map[joint].source),
          above_(map[map[joint].above]),
          tracks_(tracks),
          additive_(additive),
          correction_(inverse(map.from[source_].rotation) * map[joint].alignment *
                      map.to[joint].rotation),
          parent_(above_.alignment * map.to.parent_of(joint).rotation) {
        const Basis basis = to_basis(above_.alignment) * map.to.parent_of(joint).world.basis;
        to_parent_ = scaled(inverse(basis).value_or(Basis{}), Double3{1, 1, 1} * map[joint].scale);
        find_way();
    }

    /// Says whether it has resampled a track.
    bool fit() {
        if (is_alike()) {
            for (const Property property : all_properties) {
                map_keys(property, [](const DoubleQuat& value, bool) { return value; });
            }
            return false;
        }
        fit_scale();
        if (additive_) {
            return fit_differences();
        }
        const bool turned = fit_rotation();
        return fit_translation() || turned;
    }

private:
    /// Lists the source's joints on the way from the source of the joint above to this one's
    /// parent.
    void find_way() {
        // A longer way is no part of a body, and counts as resting.
        constexpr std::size_t longest = 64;
        const std::vector<std::uint32_t>& parents = map_.from.skeleton.parents;
        std::uint32_t start = above_.source, end = parents[source_];
        while (start != end && up_.size() + down_.size() < longest) {
            const bool climbs = map_.from[start].depth > map_.from[end].depth;
            std::uint32_t& deeper = climbs ? start : end;
            (climbs ? up_ : down_).push_back(std::exchange(deeper, parents[deeper]));
        }
        rests_ = start != end || (up_.empty() && down_.empty());
        way_ = rests_ ? std::vector<std::uint32_t>() : down_;
        way_.insert(way_.end(), up_.begin(), rests_ ? up_.begin() : up_.end());
    }

    DoubleQuat added_turn(std::uint32_t source, float time) const {
        const Track* const track = posed_.track(source, Property::rotation);
        return track != nullptr ? value_at(*track, time) : DoubleQuat{};
    }

    /// The world rotation of the source's parent, if the source of the joint above stays at rest.
    DoubleQuat source_parent(float time) const {
        if (rests_) {
            return map_.from.parent_of(source_).rotation;
        }
        const auto product = [&](std::span<const std::uint32_t> path) {
            DoubleQuat rotation;
            for (const std::uint32_t step : path) {
                const DoubleQuat own =
                    additive_ ? rest_value(map_.from.skeleton, step, Property::rotation) *
                                    added_turn(step, time)
                              : posed_.value(step, Property::rotation, time);
                rotation = reflect(own, map_.from.parent_of(step).signs) * rotation;
            }
            return rotation;
        };
        return map_.from[above_.source].rotation * inverse(product(up_)) * product(down_);
    }

    bool is_alike() const {
        const auto rests_alike = [&](Property property) {
            const DoubleQuat to = rest_value(map_.to.skeleton, joint_, property),
                             from = rest_value(map_.from.skeleton, source_, property);
            return property == Property::rotation
                       ? same_turn(to, from)
                       : length(to - from) <= 2e-5 * (length(from) + 0.01 * map_.from.size);
        };
        // The same local means another move under other units, and another turn in a mirror.
        const RestWorlds::Joint &own = map_.to.parent_of(joint_),
                                &other = map_.from.parent_of(source_);
        const auto same_unit = [&](std::size_t axis) {
            const double unit = length(other.world.basis.axes[axis]);
            return std::abs(length(own.world.basis.axes[axis]) - unit) <= 2e-5 * unit;
        };
        return (!map_[joint_].travels || (std::abs(map_.scale - 1) < 2e-5 && same_unit(0) &&
                                          same_unit(1) && same_unit(2))) &&
               largest(own.signs - other.signs) == 0 &&
               std::ranges::all_of(all_properties, rests_alike) && same_turn(correction_, {}) &&
               same_turn(parent_, source_parent(at_first_keys)) &&
               posed_.moving(way_, all_properties).empty();
    }

    /// Adds the source's own track, if it has one, with `map(value, whether a tangent)` for each
    /// value.
    template <class Map>
    Track* map_keys(Property property, const Map& map) {
        const Track* const original = posed_.track(source_, property);
        if (original == nullptr) {
            return nullptr;
        }
        Track& track = tracks_.emplace_back(*original);
        track.joint = joint_;
        for (std::size_t position = 0; position < value_count(track); ++position) {
            set_value(track, position,
                      map(wide_value(track, position), is_tangent(track, position)));
        }
        return &track;
    }

    /// For a property with no track, whose pose the source holds in its nodes.
    void hold(Property property, const DoubleQuat& value) {
        const DoubleQuat rest = rest_value(map_.to.skeleton, joint_, property);
        if (!(property == Property::rotation ? same_turn(value, rest)
                                             : nearly_equal(value, rest))) {
            tracks_.push_back(constant_track(joint_, property, 0, value));
        }
    }

    /// Adds `fit(time, the source's own value, whether that is a tangent)`, which depends on time
    /// through `others` alone. Says whether that took resampling.
    template <class Fit>
    bool add(Property property, std::vector<const Track*> others, const Fit& fit) {
        if (others.empty()) {
            if (map_keys(property, [&](const DoubleQuat& own, bool tangent) {
                    return fit(at_first_keys, own, tangent);
                }) == nullptr) {
                hold(property, fit(at_first_keys, posed_.value(source_, property, 0), false));
            }
            return false;
        }
        std::ranges::copy(posed_.moving({&source_, 1}, {property}), std::back_inserter(others));
        tracks_.push_back(resampled(joint_, property, others, [&](float time) {
            return fit(time, posed_.value(source_, property, time), false);
        }));
        return true;
    }

    bool fit_rotation() {
        return add(Property::rotation, posed_.moving(way_, {Property::rotation}),
                   [&](float time, const DoubleQuat& own, bool) {
                       const DoubleQuat world = source_parent(time) *
                                                reflect(own, map_.from.parent_of(source_).signs) *
                                                correction_;
                       return reflect(inverse(parent_) * world, map_.to.parent_of(joint_).signs);
                   });
    }

    bool fit_translation() {
        const Double3 rest = vector_of(rest_value(map_.to.skeleton, joint_, Property::translation));
        const bool travels = map_[joint_].travels, carried = travels && !rests_ && up_.empty();
        return add(
            Property::translation,
            carried ? posed_.moving(way_, all_properties) : std::vector<const Track*>(),
            [&](float time, const DoubleQuat& own, bool tangent) {
                const Affine parent =
                    carried ? map_.from[above_.source].world * posed_.product(down_, time)
                            : map_.from.parent_of(source_).world;
                if (tangent) {
                    return value_of(keeping_length(to_parent_ * (parent.basis * vector_of(own))));
                }
                const Double3 place = rest + to_parent_ * (parent * vector_of(own) -
                                                           map_.from[source_].world.position);
                return value_of(travels || length(rest) * length(place) == 0
                                    ? place
                                    : place * (length(rest) / length(place)));
            });
    }

    /// A small move, without the part that would stretch the bone.
    Double3 keeping_length(const Double3& move) const {
        const Double3 along =
            normalized(vector_of(rest_value(map_.to.skeleton, joint_, Property::translation)));
        return map_[joint_].travels ? move : move - along * dot(along, move);
    }

    /// Each of the target's axes is stretched as the source's that it lies along.
    void fit_scale() {
        const Double3 one{1, 1, 1};
        const Double3 rest =
            additive_ ? one : vector_of(rest_value(map_.to.skeleton, joint_, Property::scale));
        const Double3 source_rest =
            additive_ ? one : vector_of(rest_value(map_.from.skeleton, source_, Property::scale));
        const Basis axes = to_basis(correction_);
        map_keys(Property::scale, [&](const DoubleQuat& value, bool) {
            const auto over = [](double a, double b) { return b != 0 ? a / b : a; };
            const Double3 stretch{over(value.x, source_rest.x), over(value.y, source_rest.y),
                                  over(value.z, source_rest.z)};
            const auto along = [&](const Double3& axis, double own) {
                return dot(times(axis, axis), stretch) * (own != 0 ? own : 1);
            };
            return value_of({along(axes.axes[0], rest.x), along(axes.axes[1], rest.y),
                             along(axes.axes[2], rest.z)});
        });
    }

    /// Says whether it has resampled a track.
    bool fit_differences() {
        const RestWorlds::Joint& parent = map_.from.parent_of(source_);
        map_keys(Property::translation, [&](const DoubleQuat& move, bool) {
            return value_of(keeping_length(to_parent_ * (parent.world.basis * vector_of(move))));
        });
        const DoubleQuat rest = map_.from[source_].rotation;
        const auto fit = [&](float time, const DoubleQuat& turn) {
            const DoubleQuat carried =
                inverse(rest) * source_parent(time) * inverse(parent.rotation) * rest;
            return reflect(
                inverse(correction_) * carried * reflect(turn, parent.signs) * correction_,
                map_.to.parent_of(joint_).signs);
        };
        std::vector<const Track*> turns;
        for (const std::uint32_t step : way_) {
            turns.push_back(posed_.track(step, Property::rotation));
        }
        if (std::erase(turns, nullptr) == way_.size()) {
            map_keys(Property::rotation,
                     [&](const DoubleQuat& turn, bool) { return fit(at_first_keys, turn); });
            return false;
        }
        std::ranges::copy(posed_.moving({&source_, 1}, {Property::rotation}),
                          std::back_inserter(turns));
        tracks_.push_back(resampled(joint_, Property::rotation, turns, [&](float time) {
            return fit(time, added_turn(source_, time));
        }));
        return true;
    }

    const BodyMap& map_;
    const PosedTracks& posed_;
    std::uint32_t joint_, source_;
    const BodyMap::Joint& above_;
    std::vector<Track>& tracks_;
    bool additive_;
    DoubleQuat correction_;
    DoubleQuat parent_;  ///< The world rotation of the target's parent while the source rests.
    Basis to_parent_;    ///< From a move in the source's world to one in that parent's space.

    std::vector<std::uint32_t> up_, down_;  ///< Each from the deepest joint on.
    std::vector<std::uint32_t> way_;        ///< Both, unless they count as resting.
    bool rests_ = true;
};

}  // namespace

std::vector<Track> fit_tracks(const BodyMap& map, const PosedTracks& posed, bool additive,
                              bool& resampled) {
    std::vector<Track> tracks;
    for (const std::uint32_t joint : map.to.order) {
        resampled |=
            map[joint].source != no_index && JointFitter(map, posed, joint, additive, tracks).fit();
    }
    return tracks;
}

}  // namespace orrery::detail
