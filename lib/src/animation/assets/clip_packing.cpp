// Packs tracks as clip_data.hpp describes.
#include "animation/assets/clip_data.hpp"
#include "animation/assets/track_values.hpp"

#include <map>

namespace orrery::detail {
namespace {

/// Fewer tracks than this that share their times are not worth a search of their own.
constexpr std::size_t least_bundle_width = 8;

using Tracks = std::vector<const Track*>;

struct EarlierTimes {
    bool operator()(std::span<const float> a, std::span<const float> b) const {
        return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end());
    }
};

Float4 stored_value(const Track& track, std::size_t position, Interpolation interpolation,
                    const PackOptions& options) {
    const DoubleQuat value = wide_value(track, position);
    // A spline's values stay in proportion to its tangents.
    if (track.property != Property::rotation || interpolation == Interpolation::cubic_spline) {
        return to_float4(narrow(value));
    }
    // Slerp passes on any error in length, so its keys are made as near to unit length as can be.
    return to_float4(interpolation == Interpolation::linear && !options.normalized
                         ? narrow(normalized(value))
                         : to_unit_length(narrow(value)));
}

double largest_number(const DoubleQuat& value) {
    return std::max(largest({value.x, value.y, value.z}), std::abs(value.w));
}

/// The most that a tangent of the key can carry a spline away from its values.
double tangent_reach(const Track& track, std::size_t key) {
    if (!is_cubic(track)) {
        return 0;
    }
    const std::vector<float>& times = track.times;
    const double before = double{times[key]} - times[key == 0 ? 0 : key - 1];
    const double after = double{times[std::min(key + 1, times.size() - 1)]} - times[key];
    return std::max(before * largest_number(wide_value(track, 3 * key)),
                    after * largest_number(wide_value(track, 3 * key + 2)));
}

DoubleQuat key_value(const Track& track, std::size_t key) {
    return wide_value(track, position_of_key(track, key));
}

bool is_constant(const Track& track, double tolerance) {
    // To be exactly constant a rotation has to repeat its numbers. Otherwise only its meaning
    // counts.
    const bool by_meaning = track.property == Property::rotation && tolerance > 0;
    const DoubleQuat first = by_meaning ? normalized(key_value(track, 0)) : key_value(track, 0);
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        DoubleQuat value = key_value(track, key);
        const double unit = by_meaning ? 1 / length(value) : 1;
        // Between q and -q a spline does not stand still, as slerp does.
        value = value * (by_meaning && !is_cubic(track) && dot(value, first) < 0 ? -unit : unit);
        if (largest_number(value - first) + tangent_reach(track, key) * unit > tolerance) {
            return false;
        }
    }
    return true;
}

bool may_overflow(const Track& track) {
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        if (largest_number(key_value(track, key)) + tangent_reach(track, key) > safe_magnitude) {
            return track.property != Property::rotation;
        }
    }
    return false;
}

std::uint8_t place_in_page(const Track& track) {
    return static_cast<std::uint8_t>(
        PosePage::place(static_cast<std::size_t>(track.property), track.joint % page_joints));
}

/// The key that is stored at `position`, where the first and the last stand twice.
std::size_t key_at(std::size_t position, std::size_t keys) {
    return std::clamp<std::size_t>(position, 1, keys) - 1;
}

void append_key(Bundle& bundle, const Track& track, std::size_t key, const PackOptions& options) {
    const std::size_t count = values_per_key(track.interpolation);
    for (std::size_t position = key * count; position < (key + 1) * count; ++position) {
        bundle.values.push_back(stored_value(track, position, track.interpolation, options));
    }
}

Bundle start_bundle(const Tracks& tracks) {
    Bundle bundle;
    bundle.interpolation = tracks.front()->interpolation;
    bundle.rotations = tracks.front()->property == Property::rotation;
    bundle.width = tracks.size();
    for (const Track* track : tracks) {
        bundle.places.push_back(place_in_page(*track));
    }
    bundle.places.resize(bundle.width + block_size, PosePage::spare);
    return bundle;
}

/// Fills in the spans, rows and steps, given each track's first position. Returns the merged times.
std::vector<float> index_keys(KeyIndex& index, const Tracks& tracks,
                              std::vector<std::uint32_t> reached) {
    std::vector<std::pair<float, std::uint8_t>> keys;
    for (std::size_t track = 0; track < tracks.size(); ++track) {
        for (const float time : tracks[track]->times) {
            keys.emplace_back(time, static_cast<std::uint8_t>(track));
        }
    }
    std::sort(keys.begin(), keys.end());

    std::vector<float> merged;
    index.rows = reached;
    index.spans.push_back({0, 0, 0});
    for (auto key = keys.begin(); key != keys.end();) {
        merged.push_back(key->first);
        KeyIndex::Span span = index.spans.back();
        for (; key != keys.end() && key->first == merged.back(); ++key) {
            ++reached[key->second];
            index.steps.push_back(key->second);
        }
        // A new row after a quarter as many steps as there are tracks: 16 bytes a key at most.
        if (4 * (index.steps.size() - span.first_step) >= tracks.size()) {
            index.steps.resize(span.last_step);
            span = {index.rows.size(), index.steps.size(), 0};
            index.rows.insert(index.rows.end(), reached.begin(), reached.end());
        }
        span.last_step = index.steps.size();
        index.spans.push_back(span);
    }
    return merged;
}

/// Of the bundles that the composing kernel can interpolate, takes the widest of each kind.
void choose_direct_bundles(ClipPage& page) {
    for (std::size_t i = 0; i < page.bundles.size(); ++i) {
        const Bundle& bundle = page.bundles[i];
        std::optional<std::size_t>& chosen =
            bundle.rotations ? page.direct_rotations : page.direct_vectors;
        if (!bundle.ragged && bundle.interpolation == Interpolation::linear &&
            bundle.values.size() <= UINT32_MAX / 4 &&
            (!chosen || page.bundles[*chosen].width < bundle.width)) {
            chosen = i;
        }
    }
    for (const std::optional<std::size_t>& chosen : {page.direct_vectors, page.direct_rotations}) {
        for (std::size_t column = 0; chosen && column < page.bundles[*chosen].width; ++column) {
            const std::size_t place = page.bundles[*chosen].places[column];
            page.direct[place / page_joints] |= JointSet{1} << place % page_joints;
            page.columns[place] = static_cast<std::uint8_t>(column);
        }
    }
}

class ClipPacker {
public:
    ClipPacker(ClipContent& clip, const PackOptions& options) : clip_(clip), options_(options) {}

    void pack_page(std::size_t index, const Tracks& tracks) {
        ClipPage& page = clip_.pages.emplace_back();
        page.index = index;
        std::map<std::pair<bool, Interpolation>, Tracks> alike;
        for (const Track* track : tracks) {
            const auto property = static_cast<std::size_t>(track->property);
            const JointSet joint = JointSet{1} << track->joint % page_joints;
            page.keyed[property] |= joint;
            clip_.may_overflow = clip_.may_overflow || may_overflow(*track);
            if (is_constant(*track, options_.tolerance)) {
                page.constant_places.push_back(place_in_page(*track));
                page.constant_ends.push_back(track->times.back());
                page.constants.push_back(stored_value(*track, position_of_key(*track, 0),
                                                      Interpolation::step, options_));
            } else {
                page.moving[property] |= joint;
                alike[{track->property == Property::rotation, track->interpolation}].push_back(
                    track);
            }
        }
        page.signs = KeySigns(tracks, page.moving[rotation_part]);
        for (const auto& [kind, members] : alike) {
            add_bundles(page, members);
        }
        for (Bundle& bundle : page.bundles) {
            bundle.values.resize(bundle.values.size() + block_size, {0, 0, 0, 1});
            bundle.values.shrink_to_fit();
        }
        std::stable_sort(page.bundles.begin(), page.bundles.end(),
                         [](const Bundle& a, const Bundle& b) { return a.timeline < b.timeline; });
        choose_direct_bundles(page);
    }

private:
    void add_bundles(ClipPage& page, const Tracks& tracks) {
        std::map<std::span<const float>, Tracks, EarlierTimes> by_times;
        for (const Track* track : tracks) {
            by_times[track->times].push_back(track);
        }
        const auto narrow_sets = std::count_if(
            by_times.begin(), by_times.end(),
            [](const auto& entry) { return entry.second.size() < least_bundle_width; });
        Tracks ragged;
        for (const auto& [times, members] : by_times) {
            if (members.size() >= least_bundle_width || narrow_sets == 1) {
                page.bundles.push_back(bundle_in_rows(members));
            } else {
                ragged.insert(ragged.end(), members.begin(), members.end());
            }
        }
        if (!ragged.empty()) {
            page.bundles.push_back(ragged_bundle(ragged));
        }
    }

    Bundle bundle_in_rows(const Tracks& tracks) {
        Bundle bundle = start_bundle(tracks);
        const std::span<const float> times = tracks.front()->times;
        const auto [known, is_new] = timelines_.try_emplace(times, clip_.timelines.size());
        if (is_new) {
            clip_.timelines.emplace_back(times);
        }
        bundle.timeline = known->second;
        const std::size_t per_key = values_per_key(bundle.interpolation);
        for (std::size_t row = 0; row < (times.size() + 2) * per_key; ++row) {
            const std::size_t position =
                key_at(row / per_key, times.size()) * per_key + row % per_key;
            for (const Track* track : tracks) {
                bundle.values.push_back(
                    stored_value(*track, position, bundle.interpolation, options_));
            }
        }
        return bundle;
    }

    Bundle ragged_bundle(const Tracks& tracks) {
        Bundle bundle = start_bundle(tracks);
        KeyIndex& index = bundle.ragged.emplace();
        std::vector<std::uint32_t> firsts;
        for (const Track* track : tracks) {
            const std::size_t keys = track->times.size();
            if (index.times.size() + keys + 2 > UINT32_MAX) {
                throw std::bad_alloc();
            }
            firsts.push_back(static_cast<std::uint32_t>(index.times.size()));
            for (std::size_t position = 0; position < keys + 2; ++position) {
                const std::size_t key = key_at(position, keys);
                index.times.push_back(track->times[key]);
                append_key(bundle, *track, key, options_);
            }
        }
        index.times.resize(index.times.size() + RaggedKeys::spare_times);
        bundle.timeline = clip_.timelines.size();
        clip_.timelines.emplace_back(index_keys(index, tracks, std::move(firsts)));
        return bundle;
    }

    ClipContent& clip_;
    PackOptions options_;
    std::map<std::span<const float>, std::size_t, EarlierTimes> timelines_;
};

}  // namespace

void pack_tracks(ClipContent& clip, std::span<const Track> tracks, const PackOptions& options) {
    std::map<std::size_t, Tracks> by_page;
    for (const Track& track : tracks) {
        by_page[track.joint / page_joints].push_back(&track);
    }
    ClipPacker packer(clip, options);
    for (auto& [index, members] : by_page) {
        std::sort(members.begin(), members.end(), [](const Track* a, const Track* b) {
            return place_in_page(*a) < place_in_page(*b);
        });
        packer.pack_page(index, members);
    }
    for (const ClipPage& page : clip.pages) {
        const JointSets& keyed = page.keyed;
        for_each_joint(keyed[translation_part] | keyed[rotation_part] | keyed[scale_part],
                       [&](std::size_t joint) {
                           clip.keyed_joints.push_back(
                               static_cast<std::uint32_t>(page.index * page_joints + joint));
                       });
    }
}

}  // namespace orrery::detail
