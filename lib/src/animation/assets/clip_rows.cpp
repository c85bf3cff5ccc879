// Packs tracks into rows, and takes them out again.

#include "animation/assets/clip_data.hpp"
#include "animation/assets/track_values.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace orrery::detail {

namespace {

struct PlacedTrack {
    const Track* track;
    std::size_t place, table;

    std::size_t property() const { return static_cast<std::size_t>(track->property); }
    auto strip() const { return std::tuple(place / run_joints, table, property()); }
};

/// Where number `i` of a track's values lies among the rows.
std::size_t position(const KeyTable& table, const Strip& strip, std::size_t i, std::size_t column) {
    const std::size_t numbers = numbers_in(strip.property);
    return i / numbers * table.row_size + strip.offset + i % numbers * strip.size + column;
}

/// That of the constant tracks.
constexpr std::size_t no_table = SIZE_MAX;

/// A strip of the main table is made whole from so many tracks on.
constexpr std::size_t least_whole = 12;

class RowPacker {
public:
    RowPacker(ClipRows& rows, std::span<const Track> tracks, const SkeletonData* order)
        : rows_(rows) {
        tracks_.reserve(tracks.size());
        for (const Track& track : tracks) {
            tracks_.push_back(
                {&track, order != nullptr ? order->places[track.joint] : track.joint, no_table});
        }
        add_tables();
        std::sort(tracks_.begin(), tracks_.end(), [](const PlacedTrack& a, const PlacedTrack& b) {
            return std::pair(a.strip(), a.place) < std::pair(b.strip(), b.place);
        });
    }

    /// `rest` is null if what is not keyed is to be identity.
    void pack(const SkeletonData* rest) {
        std::size_t runs = 0, others = 0, whole_size = 0;
        for_each_strip([&](std::span<const PlacedTrack> strip) {
            const bool starts_run =
                strip.data() == tracks_.data() ||
                strip.data()[-1].place / run_joints != strip[0].place / run_joints;
            runs += starts_run ? 1 : 0;
            if (strip[0].table != no_table) {
                const std::size_t size = columns_of(strip) * numbers_in(strip[0].property());
                rows_.tables[strip[0].table].row_size += size;
                whole_size += columns_of(strip) == run_joints && strip[0].table == 0 ? size : 0;
                others += strip[0].table != 0 ? 1 : 0;
            }
        });
        std::size_t& main_size = rows_.tables[0].row_size;
        main_size = whole_size != 0 ? runs_for(main_size) * run_joints : main_size;
        rows_.runs.reserve(runs);
        rows_.other_strips.reserve(others);
        for (KeyTable& table : rows_.tables) {
            const std::size_t keys = table.timeline.times().size();
            table.lines.resize(
                runs_for(keys * table.row_size * (table.kind == KeyKind::cubic ? 3 : 1)) + 1);
            table.far_runs.resize(table.kind == KeyKind::linear ? keys : 0);
        }
        filled_.resize(rows_.tables.size());
        filled_[0] = static_cast<std::uint32_t>(whole_size);
        for_each_strip([&](std::span<const PlacedTrack> strip) {
            const auto index = static_cast<std::uint32_t>(strip[0].place / run_joints);
            if (rows_.runs.empty() || rows_.runs.back().index != index) {
                rows_.runs.push_back(
                    {rest != nullptr ? rest->runs[index].rest : identity_run, index});
            }
            strip[0].table == no_table ? add_constants(strip, rows_.runs.back())
                                       : add_strip(strip, rows_.runs.back());
        });
        for (const ClipRun& run : rows_.runs) {
            std::ranges::for_each(run.main,
                                  [&](const Strip& strip) { repeat_constants(run, strip); });
        }
    }

private:
    static std::size_t columns_of(std::span<const PlacedTrack> strip) {
        return strip[0].table == 0 && strip.size() >= least_whole ? run_joints : strip.size();
    }

    void repeat_constants(const ClipRun& run, const Strip& strip) {
        KeyTable& table = rows_.tables[0];
        for_each_bit(strip.is_whole() ? without(0xFFFF, strip.joints) : 0, [&](std::size_t lane) {
            const std::size_t numbers = numbers_in(strip.property);
            for (std::size_t i = 0; i < table.timeline.times().size() * numbers; ++i) {
                table.rows()[position(table, strip, i, lane)] =
                    run.constants.numbers[first_number(strip.property) + i % numbers][lane];
            }
        });
    }

    template <class Visit>
    void for_each_strip(const Visit& visit) const {
        for (auto first = tracks_.begin(); first != tracks_.end();) {
            const auto end = std::find_if(first, tracks_.end(), [&](const PlacedTrack& other) {
                return other.strip() != first->strip();
            });
            visit(std::span(first, end));
            first = end;
        }
    }

    void add_tables() {
        using Key = std::pair<Interpolation, std::vector<float>>;
        std::map<Key, std::vector<PlacedTrack*>> alike;
        for (PlacedTrack& placed : tracks_) {
            if (placed.track->times.size() > 1) {
                alike[{placed.track->interpolation, placed.track->times}].push_back(&placed);
            }
        }
        // A table with no tracks is the main one if all others are of splines.
        alike[{Interpolation::step, {0}}];
        const auto worth = [](const auto& entry) {
            return entry.first.first == Interpolation::cubic_spline
                       ? 0
                       : 1 + entry.first.second.size() * entry.second.size();
        };
        const auto add = [&](const auto& entry) {
            for (PlacedTrack* const placed : entry.second) {
                placed->table = rows_.tables.size();
            }
            rows_.tables.push_back(
                {Timeline(entry.first.second), static_cast<KeyKind>(entry.first.first)});
        };
        const auto main =
            std::max_element(alike.begin(), alike.end(),
                             [&](const auto& a, const auto& b) { return worth(a) < worth(b); });
        add(*main);
        for (const auto& entry : alike) {
            if (&entry != &*main && !entry.second.empty()) {
                add(entry);
            }
        }
    }

    void add_constants(std::span<const PlacedTrack> tracks, ClipRun& run) {
        for (const PlacedTrack& placed : tracks) {
            run.keyed[placed.property()] |= joint_bit(placed.place);
            run.constants.set_value(placed.property(), placed.place % run_joints,
                                    narrow(wide_value(*placed.track, 0)));
            rows_.constant_ends.push_back(placed.track->times[0]);
        }
    }

    void add_strip(std::span<const PlacedTrack> tracks, ClipRun& run) {
        const std::size_t property = tracks[0].property(), numbers = numbers_in(property);
        KeyTable& table = rows_.tables[tracks[0].table];
        Strip* strip = &run.main[property];
        if (tracks[0].table != 0) {
            OtherStrip& other = rows_.other_strips.emplace_back();
            other.table = &table;
            run.others = {&other - run.others.size(), run.others.size() + 1};
            strip = &other;
        }
        const std::size_t columns = columns_of(tracks);
        std::uint32_t& filled = columns == run_joints && tracks[0].table == 0
                                    ? filled_whole_
                                    : filled_[tracks[0].table];
        *strip = {.offset = filled,
                  .size = static_cast<std::uint8_t>(columns),
                  .property = static_cast<std::uint8_t>(property)};
        filled += static_cast<std::uint32_t>(numbers * columns);
        std::fill_n(strip->tracks, run_joints, std::int8_t{-1});
        for (const PlacedTrack& placed : tracks) {
            const Track& track = *placed.track;
            const std::size_t lane = placed.place % run_joints,
                              column = strip->is_whole() ? lane : count_lanes(strip->joints);
            strip->joints |= joint_bit(lane);
            strip->tracks[lane] = static_cast<std::int8_t>(column);
            for (std::size_t i = 0; i < track.values.size(); ++i) {
                table.rows()[position(table, *strip, i, column)] = track.values[i];
            }
            for (std::size_t key = 1; property == rotation_part && key < table.far_runs.size();
                 ++key) {
                // With a margin, since the kernel decides in floats.
                const DoubleQuat gap = wide_value(track, key) - wide_value(track, key - 1);
                table.far_runs[key - 1] |=
                    dot(gap, gap) > 0.99 * close_square ? 1U << run.index % 32 : 0;
            }
        }
        run.keyed[property] |= strip->joints;
        run.moving[property] |= strip->joints;
    }

    ClipRows& rows_;
    std::vector<PlacedTrack> tracks_;
    std::vector<std::uint32_t> filled_;  ///< By table: how much of a row has been given out.
    std::uint32_t filled_whole_ = 0;     ///< The same for the whole strips, which come first.
};

void unpack_strip(const ClipContent& clip, const ClipRun& run, const Strip& strip,
                  const KeyTable& table, std::vector<Track>& tracks) {
    for_each_bit(strip.joints, [&](std::size_t lane) {
        const std::span<const float> times = table.timeline.times();
        Track& track = tracks.emplace_back(Track{clip.joint_at(run.index * run_joints + lane),
                                                 static_cast<Property>(strip.property),
                                                 static_cast<Interpolation>(table.kind),
                                                 {times.begin(), times.end()}});
        track.values.resize(value_count(track) * floats_per_value(track));
        for (std::size_t i = 0; i < track.values.size(); ++i) {
            track.values[i] = table.rows()[position(table, strip, i, strip.tracks[lane])];
        }
    });
}

}  // namespace

std::unique_ptr<ClipRows> pack_tracks(std::span<const Track> tracks, const SkeletonData* order,
                                      const ClipTraits& traits) {
    auto rows = std::make_unique<ClipRows>();
    if (order != nullptr) {
        rows->order_digest = order->order_digest;
        rows->rest_digest = order->rest_digest;
    }
    RowPacker(*rows, tracks, order).pack(traits.additive ? nullptr : order);
    rows->whole_loop.reserve(rows->runs.size());
    for (const ClipRun& run : rows->runs) {
        rows->whole_loop.push_back(compare_ends(*rows, run, traits.loop_start, traits.duration));
    }
    return rows;
}

std::vector<Track> unpack_tracks(const ClipContent& clip) {
    std::vector<Track> tracks;
    std::size_t constants = 0;
    for (const ClipRun& run : clip.rows ? clip.rows->runs : std::span<const ClipRun>()) {
        for (std::size_t property = 0; property < property_count; ++property) {
            for_each_bit(run.keyed[property] ^ run.moving[property], [&](std::size_t lane) {
                Track& track =
                    tracks.emplace_back(Track{clip.joint_at(run.index * run_joints + lane),
                                              static_cast<Property>(property),
                                              Interpolation::step,
                                              {clip.rows->constant_ends[constants++]},
                                              std::vector<float>(numbers_in(property))});
                set_value(track, 0, widen(run.constants.value(property, lane)));
            });
            unpack_strip(clip, run, run.main[property], clip.rows->tables[0], tracks);
        }
        for (const OtherStrip& strip : run.others) {
            unpack_strip(clip, run, strip, *strip.table, tracks);
        }
    }
    std::sort(tracks.begin(), tracks.end(), [](const Track& a, const Track& b) {
        return std::pair(a.joint, a.property) < std::pair(b.joint, b.property);
    });
    return tracks;
}

bool prepare_for(const ClipData& clip, const SkeletonData& skeleton) noexcept {
    try {
        if (clip.rows->in_order_of(skeleton) == nullptr) {
            // Rigs on other threads may be adding to the list too.
            const ClipRows* const rows =
                pack_tracks(unpack_tracks(clip), &skeleton, clip).release();
            const ClipRows* next = nullptr;
            while (!clip.rows->reordered.compare_exchange_weak(next, rows)) {
                rows->reordered = next;
            }
        }
        return true;
    } catch (const std::bad_alloc&) {
        return false;
    }
}

}  // namespace orrery::detail
