// Compresses a clip within a bound that holds at every time, and not only where it was measured.
//
// An error in a track moves what hangs from its joint by at most that error times a lever. So no
// point strays further than the sum of these along its path from the root, and each path has the
// tolerance to spend. It is spent on three things, in this order:
//
//     rounding   the keys of a property become 16-bit multiples of one unit
//     folding    a track that hardly moves becomes a constant, which is the rest pose's if it can
//     be thinning   whole rows go where their neighbours nearly give them

#include "animation/assets/body_map.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace orrery::detail {
namespace {

std::size_t part_of(const Track& track) { return static_cast<std::size_t>(track.property); }
bool moves(const Track& track) { return track.times.size() > 1; }
bool takes_rounding(const Track& track) { return moves(track) && !is_cubic(track); }

/// How far the difference of two values moves a point at the end of a lever of 1.
double distance(Property property, const DoubleQuat& a, const DoubleQuat& b) {
    return property == Property::rotation ? 2 * length(dot(a, b) < 0 ? a + b : a - b)
           : property == Property::scale  ? largest(vector_of(a - b))
                                          : length(a - b);
}

/// The most that the track ever is from `value`.
double distance(const Track& track, const DoubleQuat& value) {
    double most = 0;
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        const DoubleQuat own = key_value(track, key);
        const bool turns = track.property == Property::rotation;
        // A spline from a rotation to its negative passes through all others.
        const bool swings = turns && is_cubic(track) && dot(own, wide_value(track, 1)) < 0;
        most =
            std::max(most, swings ? 2
                                  : distance(track.property, unit_key_value(track, key), value) +
                                        tangent_reach(track, key) * (turns ? 4 / length(own) : 1));
    }
    return most;
}

/// The middle of the box round the track's keys.
DoubleQuat middle_of(const Track& track) {
    DoubleQuat low = unit_key_value(track, 0), high = low;
    for (std::size_t key = 1; key < track.times.size(); ++key) {
        const auto [x, y, z, w] = unit_key_value(track, key);
        low = {std::min(low.x, x), std::min(low.y, y), std::min(low.z, z), std::min(low.w, w)};
        high = {std::max(high.x, x), std::max(high.y, y), std::max(high.z, z), std::max(high.w, w)};
    }
    return widen(
        narrow(track.property == Property::rotation ? normalized(low + high) : (low + high) * 0.5));
}

bool is_close(const Track& track, std::size_t from, std::size_t to) {
    const DoubleQuat gap = wide_value(track, to) - wide_value(track, from);
    return track.property != Property::rotation || track.interpolation == Interpolation::step ||
           dot(gap, gap) <= 0.98 * close_square;
}

class Compressor {
public:
    Compressor(const ClipContent& clip, const SkeletonData& skeleton, double tolerance)
        : rest_(skeleton),
          originals_(unpack_tracks(clip)),
          tracks_(originals_),
          errors_(tracks_.size()),
          joints_(rest_.joints.size()),
          additive_(clip.additive),
          end_(static_cast<float>(clip.duration)),
          // The rest is for the kernels' own rounding, and for products of two errors.
          budget_(0.98 * tolerance) {
        for (std::size_t i = 0; i < tracks_.size(); ++i) {
            joint(tracks_[i].joint).tracks.push_back(i);
        }
    }

    /// Sets `units`.
    std::vector<Track> run(std::optional<double> skin_distance,
                           std::array<float, property_count>& units) && {
        find_levers(skin_distance.value_or(rest_.size / 16));
        fold(budget_ / 256, budget_ / 8);
        units = round();
        for (const double share : {1.0 / 16, 1.0 / 4, 1.0}) {
            fold(budget_ * share, budget_);
        }
        thin();
        return std::move(tracks_);
    }

private:
    struct Joint {
        std::vector<std::size_t> tracks;
        std::array<double, property_count> levers{};
        double above = 0;  ///< The errors of this joint and its ancestors.
        double below = 0;  ///< The most that those on any path below it add.
    };

    /// Also for `no_parent`.
    Joint& joint(std::uint32_t number) { return joints_[number + 1U]; }
    Joint& parent_of(std::uint32_t number) { return joint(rest_.skeleton.parents[number]); }
    double lever(const Track& track) { return joint(track.joint).levers[part_of(track)]; }

    double own_error(std::uint32_t number) {
        double sum = 0;
        for (const std::size_t i : joint(number).tracks) {
            sum += errors_[i];
        }
        return sum;
    }

    /// The most that a translation's length or a scale's axis ever is. An additive clip counts as
    /// added to the rest pose.
    double most_of(std::uint32_t number, Property property) {
        const double rest =
            distance(property, rest_value(rest_.skeleton, number, property), {0, 0, 0, 0});
        for (const std::size_t i : joint(number).tracks) {
            if (const double most =
                    tracks_[i].property == property ? distance(tracks_[i], {0, 0, 0, 0}) : -1;
                most >= 0) {
                return !additive_ ? most : property == Property::scale ? most * rest : most + rest;
            }
        }
        return rest;
    }

    void find_levers(double skin_distance) {
        std::vector<double> scales(joints_.size(), 1), stretches(scales), reaches(joints_.size());
        const std::vector<std::uint32_t>& parents = rest_.skeleton.parents;
        const auto shear = [&](std::uint32_t number) {
            const Basis* const remainder = rest_.skeleton.remainder_of(number);
            return remainder != nullptr
                       ? length(Double3{length(remainder->axes[0]), length(remainder->axes[1]),
                                        length(remainder->axes[2])})
                       : 1;
        };
        for (const std::uint32_t number : rest_.order) {
            scales[number + 1] = most_of(number, Property::scale);
            stretches[number + 1] =
                stretches[parents[number] + 1U] * scales[number + 1] * shear(number);
        }
        std::for_each(rest_.order.rbegin(), rest_.order.rend(), [&](std::uint32_t number) {
            const auto& [x, y, z] = rest_[number].world.basis.axes;
            const double thinnest = std::min({length(x), length(y), length(z)});
            const double reach =
                std::max(reaches[number + 1], skin_distance / (thinnest > 0 ? thinnest : 1)) *
                shear(number);
            const std::uint32_t parent = parents[number] + 1U;
            const double rest_scale =
                additive_ ? largest(vector_of(rest_value(rest_.skeleton, number, Property::scale)))
                          : 1;
            joint(number).levers = {stretches[parent],
                                    stretches[parent] * scales[number + 1] * reach + budget_,
                                    stretches[parent] * reach * rest_scale + budget_};
            reaches[parent] = std::max(reaches[parent], most_of(number, Property::translation) +
                                                            scales[number + 1] * reach);
        });
    }

    /// Sets `below`, and returns the error of the worst path.
    double sum_paths() {
        std::ranges::for_each(joints_, [](Joint& own) { own.below = 0; });
        std::for_each(rest_.order.rbegin(), rest_.order.rend(), [&](std::uint32_t number) {
            const double path = own_error(number) + joint(number).below;
            parent_of(number).below =
                finite(path) ? std::max(parent_of(number).below, path) : HUGE_VAL;
        });
        return joint(no_parent).below;
    }

    /// Makes constants of the tracks for which that errs by `most` or less, and keeps all paths
    /// within `limit`.
    void fold(double most, double limit) {
        sum_paths();
        for (const std::uint32_t number : rest_.order) {
            for (const std::size_t i : joint(number).tracks) {
                const Track& original = originals_[i];
                const double others =
                    parent_of(number).above + own_error(number) - errors_[i] + joint(number).below;
                const auto try_value = [&](const DoubleQuat& value, double allowed) {
                    const double error = distance(original, value) * lever(original);
                    if (error <= allowed && others + error <= limit) {
                        errors_[i] = error;
                        tracks_[i] = constant_track(number, original.property, end_, value);
                        return true;
                    }
                    return false;
                };
                // The rest pose takes no memory, but is worth only a small error.
                const DoubleQuat rest = additive_
                                            ? widen(identity_run.value(part_of(original), 0))
                                            : rest_value(rest_.skeleton, number, original.property);
                if (!try_value(rest, std::min(most, budget_ / 4)) && moves(tracks_[i])) {
                    try_value(middle_of(original), most);
                }
            }
            joint(number).above = parent_of(number).above + own_error(number);
        }
    }

    /// With a unit of 0, the tracks of that property are their originals again.
    void round(std::size_t part, float unit) {
        for (std::size_t i = 0; i < tracks_.size(); ++i) {
            Track& track = tracks_[i];
            if (part_of(track) != part || !takes_rounding(track)) {
                continue;
            }
            track = originals_[i];
            for (float& number : unit != 0 ? track.values : std::span<float>()) {
                number = std::clamp(std::round(number / unit), -32768.0F, 32767.0F) * unit + 0.0F;
            }
            double most = 0, spread = 1.01;
            for (std::size_t key = 0; key < track.times.size(); ++key) {
                most = std::max(most, distance(track.property, unit_key_value(track, key),
                                               unit_key_value(originals_[i], key)));
                // Between keys that are far apart, two arcs bulge away from each other.
                spread = is_close(track, key == 0 ? 0 : key - 1, key) ? spread : 1.42;
            }
            errors_[i] = most * spread * lever(track);
        }
    }

    std::array<float, property_count> round() {
        std::array<float, property_count> sizes{0, 0.99F, 0}, units{};
        for (const Track& track : tracks_) {
            for (const float number : takes_rounding(track) && track.property != Property::rotation
                                          ? track.values
                                          : std::span<const float>()) {
                sizes[part_of(track)] = std::max(sizes[part_of(track)], std::abs(number));
            }
        }
        for (const std::size_t part : {rotation_part, translation_part, scale_part}) {
            int exponent = 0;
            std::frexp(sizes[part], &exponent);
            units[part] = std::abs(exponent) < 100 ? std::ldexp(1.0F, exponent - 15) : 0;
            round(part, units[part]);
            if (sum_paths() > budget_) {
                round(part, units[part] = 0);
            }
        }
        return units;
    }

    /// One of the tracks that are thinned together.
    struct Thinned {
        std::size_t track;
        std::size_t above;  ///< The position of the one before it on its path, plus one; or 0.
        double allowed;     ///< For the errors of it and those.
    };

    /// The tracks of the greatest table, parents first.
    std::vector<Thinned> choose_table() {
        std::map<std::pair<Interpolation, std::vector<float>>, std::size_t> sizes;
        for (const Track& track : tracks_) {
            sizes[{track.interpolation, track.times}] +=
                takes_rounding(track) ? track.values.size() : 0;
        }
        const auto table =
            std::ranges::max_element(sizes, {}, [](const auto& entry) { return entry.second; });
        const auto is_member = [&](const Track& track) {
            return table->second != 0 && track.interpolation == table->first.first &&
                   track.times == table->first.second;
        };
        for (std::size_t i = 0; i < tracks_.size(); ++i) {
            errors_[i] = is_member(tracks_[i]) ? 0 : errors_[i];
        }
        sum_paths();
        std::vector<Thinned> members;
        std::vector<std::size_t> last(joints_.size());
        for (const std::uint32_t number : rest_.order) {
            Joint& own = joint(number);
            own.above = parent_of(number).above + own_error(number);
            last[number + 1] = last[rest_.skeleton.parents[number] + 1U];
            for (const std::size_t i : own.tracks) {
                if (is_member(tracks_[i])) {
                    members.push_back({i, last[number + 1], budget_ - own.above - own.below});
                    last[number + 1] = members.size();
                }
            }
        }
        return members;
    }

    /// Whether the keys between two can go. `sums` is working space.
    bool can_span(std::span<const Thinned> members, std::size_t from, std::size_t to,
                  std::vector<double>& sums) {
        const std::vector<float>& times = tracks_[members[0].track].times;
        for (std::size_t key = from + 1; key < to; ++key) {
            if (times[key] == times[key - 1] || times[key] == times[key + 1]) {
                return false;
            }
            for (std::size_t i = 0; i < members.size(); ++i) {
                const Track& track = tracks_[members[i].track];
                const double share =
                    track.interpolation == Interpolation::step
                        ? 0
                        : (double{times[key]} - times[from]) / (double{times[to]} - times[from]);
                const DoubleQuat a = unit_key_value(track, from), b = unit_key_value(track, to);
                const DoubleQuat shown =
                    track.property == Property::rotation ? slerp(a, b, share) : a + (b - a) * share;
                sums[i + 1] = sums[members[i].above] +
                              1.01 * lever(track) *
                                  distance(track.property, shown,
                                           unit_key_value(originals_[members[i].track], key));
                if (!(sums[i + 1] <= members[i].allowed) || !is_close(track, from, to)) {
                    return false;
                }
            }
        }
        return true;
    }

    void thin() {
        // A limit keeps the time linear in the keys.
        constexpr std::size_t longest_span = 16;
        const std::vector<Thinned> members = choose_table();
        const std::size_t keys = members.empty() ? 0 : tracks_[members[0].track].times.size();
        std::vector<double> sums(members.size() + 1);
        std::vector<std::size_t> kept{0};
        for (std::size_t key = 1; key < keys; ++key) {
            if (key + 1 == keys || key - kept.back() == longest_span ||
                !can_span(members, kept.back(), key + 1, sums)) {
                kept.push_back(key);
            }
        }
        for (const Thinned& member : members) {
            Track& track = tracks_[member.track];
            for (std::size_t key = 0; key < kept.size(); ++key) {
                track.times[key] = track.times[kept[key]];
                set_value(track, key, wide_value(track, kept[key]));
            }
            track.times.resize(kept.size());
            track.values.resize(kept.size() * floats_per_value(track));
        }
    }

    RestWorlds rest_;
    const std::vector<Track> originals_;
    std::vector<Track> tracks_;
    std::vector<double> errors_;  ///< For each track: the most that it moves any point.
    std::vector<Joint> joints_;
    bool additive_;
    float end_;
    double budget_;
};

}  // namespace
}  // namespace orrery::detail

namespace orrery {

Result<Clip> Clip::compressed(const Skeleton& skeleton, float tolerance,
                              std::optional<float> skin_distance) const noexcept {
    using namespace detail;
    return build_asset<Clip>({this, &skeleton}, [&] {
        for (const auto& [name, distance] : {std::pair("the tolerance", tolerance),
                                             {"the skin distance", skin_distance.value_or(0)}}) {
            if (!finite(distance) || distance < 0) {
                fail_build(std::string(name) + " is negative or not finite");
            }
        }
        check_skeleton_of(*this, skeleton);
        const ClipContent& clip = content_of(*this);
        if (clip.keyed_joints.empty()) {
            return *this;
        }
        ClipTraits traits = clip;
        traits.room_for_keys = 0;
        traits.skeleton =
            has_names(Assets::data(skeleton)) || !has_names(Assets::data(clip.skeleton))
                ? skeleton
                : clip.skeleton;
        const std::vector<Track> tracks =
            Compressor(clip, *Assets::data(skeleton), tolerance).run(skin_distance, traits.units);
        const Clip packed = pack_clip(tracks, std::move(traits));
        return packed.byte_count() > byte_count() ? *this : packed;
    });
}

}  // namespace orrery
