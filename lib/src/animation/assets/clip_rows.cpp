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

std::size_t number_size(float unit) { return unit != 0 ? sizeof(std::int16_t) : sizeof(float); }

/// Where number `i` of a track's values lies among the rows.
std::size_t position(const KeyTable& table, const Strip& strip, std::size_t i, std::size_t column) {
    const std::size_t numbers = numbers_in(strip.property);
    return i / numbers * table.row_size + strip.offset +
           (i % numbers * strip.size + column) * number_size(strip.unit);
}

void write_number(KeyTable& table, const Strip& strip, std::size_t i, std::size_t column,
                  float number) {
    std::byte* const place = table.rows() + position(table, strip, i, column);
    if (strip.form == StripForm::integers) {
        const auto multiple = static_cast<std::int16_t>(number / strip.unit);
        std::memcpy(place, &multiple, sizeof multiple);
    } else {
        std::memcpy(place, &number, sizeof number);
    }
}

float read_number(const KeyTable& table, const Strip& strip, std::size_t i, std::size_t column) {
    const std::byte* const place = table.rows() + position(table, strip, i, column);
    return strip.form == StripForm::integers
               ? static_cast<float>(read<std::int16_t>(place)) * strip.unit
               : read<float>(place);
}

/// That of the constant tracks.
constexpr std::size_t no_table = SIZE_MAX;

/// A strip of the main table that has so many tracks is whole, whatever room there is.
constexpr std::size_t always_whole = 12;

class RowPacker {
public:
    RowPacker(ClipRows& rows, std::span<const Track> tracks, const SkeletonData* order,
              const ClipTraits& traits)
        : rows_(rows),
          units_(traits.units),
          rest_(traits.additive ? nullptr : order),
          shares_rest_(rest_ != nullptr && rest_ == Assets::data(traits.skeleton)) {
        tracks_.reserve(tracks.size());
        for (const Track& track : tracks) {
            tracks_.push_back(
                {&track, order != nullptr ? order->places[track.joint] : track.joint, no_table});
        }
        add_tables();
        std::sort(tracks_.begin(), tracks_.end(), [](const PlacedTrack& a, const PlacedTrack& b) {
            return std::pair(a.strip(), a.place) < std::pair(b.strip(), b.place);
        });
        while (least_whole_ < always_whole && bytes_of_keys() > traits.room_for_keys) {
            ++least_whole_;
        }
    }

    void pack() {
        make_room();
        std::vector<PoseRun> constants;
        for_each_strip([&](std::span<const PlacedTrack> strip) {
            const auto index = static_cast<std::uint32_t>(strip[0].place / run_joints);
            if (rows_.runs.empty() || rows_.runs.back().index != index) {
                rows_.runs.push_back({.index = index});
                constants.push_back(rest_ != nullptr ? rest_->runs[index].rest : identity_run);
            }
            strip[0].table == no_table ? add_constants(strip, rows_.runs.back(), constants.back())
                                       : add_strip(strip, rows_.runs.back(), constants.back());
        });
        store_constants(constants);
        std::vector<float>& ends = rows_.constant_ends;
        while (ends.size() > 1 && ends.back() == ends[ends.size() - 2]) {
            ends.pop_back();
        }
        ends.shrink_to_fit();
    }

private:
    float unit_of(std::span<const PlacedTrack> strip) const {
        return is_cubic(*strip[0].track) ? 0 : units_[strip[0].property()];
    }

    StripForm form_of(std::span<const PlacedTrack> strip) const {
        return unit_of(strip) != 0                                   ? StripForm::integers
               : strip[0].table == 0 && strip.size() >= least_whole_ ? StripForm::whole
                                                                     : StripForm::floats;
    }

    std::size_t columns_of(std::span<const PlacedTrack> strip) const {
        return form_of(strip) == StripForm::whole ? run_joints : strip.size();
    }

    std::size_t bytes_of(std::span<const PlacedTrack> strip) const {
        return columns_of(strip) * numbers_in(strip[0].property()) * number_size(unit_of(strip));
    }

    std::size_t bytes_of_keys() const {
        std::size_t bytes = 0;
        for_each_strip([&](std::span<const PlacedTrack> strip) {
            bytes +=
                strip[0].table != no_table ? bytes_of(strip) * value_count(*strip[0].track) : 0;
        });
        return bytes;
    }

    void make_room() {
        std::size_t runs = 0, others = 0;
        filled_.resize(rows_.tables.size());
        for_each_strip([&](std::span<const PlacedTrack> strip) {
            const bool starts_run =
                strip.data() == tracks_.data() ||
                strip.data()[-1].place / run_joints != strip[0].place / run_joints;
            runs += starts_run ? 1 : 0;
            if (strip[0].table != no_table) {
                filled_[strip[0].table][static_cast<std::size_t>(form_of(strip))] +=
                    bytes_of(strip);
                others += strip[0].table != 0 ? 1 : 0;
            }
        });
        rows_.runs.reserve(runs);
        rows_.other_strips.reserve(others);
        constexpr std::size_t line = sizeof(KeyTable::Line);
        for (std::size_t i = 0; i < rows_.tables.size(); ++i) {
            KeyTable& table = rows_.tables[i];
            const std::size_t step = filled_[i][static_cast<std::size_t>(StripForm::whole)] != 0
                                         ? line
                                         : sizeof(float),
                              keys = table.timeline.times().size();
            for (std::size_t& start : filled_[i]) {
                table.row_size += std::exchange(start, table.row_size);
            }
            table.row_size = (table.row_size + step - 1) / step * step;
            table.lines.resize(
                (keys * table.row_size * (table.kind == KeyKind::cubic ? 3 : 1) + line - 1) / line +
                1);
            table.far_runs.resize(table.kind == KeyKind::linear ? keys : 0);
        }
    }

    /// Identity or the rest pose, if that has the property's constants; or else null.
    const float* shared_constants(const ClipRun& run, const PoseRun& constants,
                                  std::size_t property) const {
        JointSet unused = run.main[property].joints;
        for (const OtherStrip& strip : run.others) {
            unused |= strip.property == property && !finite(strip.needed_from) ? strip.joints
                                                                               : JointSet{0};
        }
        for (const PoseRun* other :
             {&identity_run, shares_rest_ ? &rest_->runs[run.index].rest : &identity_run}) {
            bool same = true;
            for_each_bit(without(0xFFFF, unused), [&](std::size_t lane) {
                same = same &&
                       same_bits(constants.value(property, lane), other->value(property, lane));
            });
            if (same) {
                return other->numbers[first_number(property)];
            }
        }
        return nullptr;
    }

    void store_constants(std::span<const PoseRun> constants) {
        std::size_t lines = 0;
        for (std::size_t i = 0; i < constants.size() * property_count; ++i) {
            ClipRun& run = rows_.runs[i / property_count];
            const std::size_t property = i % property_count;
            run.constants.first[property] =
                shared_constants(run, constants[i / property_count], property);
            lines += run.constants.first[property] == nullptr ? numbers_in(property) : 0;
        }
        rows_.constants.resize(lines);
        KeyTable::Line* next = rows_.constants.data();
        for (std::size_t i = 0; i < constants.size() * property_count; ++i) {
            ClipRun& run = rows_.runs[i / property_count];
            const std::size_t property = i % property_count;
            if (run.constants.first[property] == nullptr) {
                std::memcpy(next, constants[i / property_count].numbers[first_number(property)],
                            numbers_in(property) * sizeof *next);
                run.constants.first[property] =
                    std::exchange(next, next + numbers_in(property))->numbers;
            }
            repeat_constants(run, run.main[property]);
        }
    }

    void repeat_constants(const ClipRun& run, const Strip& strip) {
        KeyTable& table = rows_.tables[0];
        for_each_bit(strip.form == StripForm::whole ? without(0xFFFF, strip.joints) : 0,
                     [&](std::size_t lane) {
                         const std::size_t numbers = numbers_in(strip.property);
                         for (std::size_t i = 0; i < table.timeline.times().size() * numbers; ++i) {
                             write_number(table, strip, i, lane,
                                          run.constants.row(strip.property, i % numbers)[lane]);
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
        std::map<std::pair<Interpolation, std::vector<float>>, std::vector<PlacedTrack*>> alike;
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
        // Steps come last, since they are seldom searched.
        std::for_each(alike.rbegin(), alike.rend(), [&](const auto& entry) {
            if (&entry != &*main && !entry.second.empty()) {
                add(entry);
            }
        });
        rows_.tables[0].has_second =
            rows_.tables.size() > 1 && rows_.tables[1].kind != KeyKind::step;
    }

    void add_constants(std::span<const PlacedTrack> tracks, ClipRun& run, PoseRun& constants) {
        for (const PlacedTrack& placed : tracks) {
            run.keyed[placed.property()] |= joint_bit(placed.place);
            constants.set_value(placed.property(), placed.place % run_joints,
                                narrow(wide_value(*placed.track, 0)));
            rows_.constant_ends.push_back(placed.track->times[0]);
        }
    }

    void add_strip(std::span<const PlacedTrack> tracks, ClipRun& run, PoseRun& constants) {
        const std::size_t property = tracks[0].property();
        KeyTable& table = rows_.tables[tracks[0].table];
        Strip* strip = &run.main[property];
        // Rounded rotations get their length only by being sampled.
        const bool waits = tracks[0].table != 0 && table.kind == KeyKind::step &&
                           (property != rotation_part || unit_of(tracks) == 0);
        if (tracks[0].table != 0) {
            OtherStrip& other = rows_.other_strips.emplace_back();
            other.table = &table;
            other.needed_from = waits ? table.timeline.times()[1] : other.needed_from;
            run.others_from = std::min(run.others_from, other.needed_from);
            run.others = {&other - run.others.size(), run.others.size() + 1};
            strip = &other;
        }
        std::size_t& filled = filled_[tracks[0].table][static_cast<std::size_t>(form_of(tracks))];
        *strip = {
            .offset = static_cast<std::uint32_t>(std::exchange(filled, filled + bytes_of(tracks))),
            .unit = unit_of(tracks),
            .size = static_cast<std::uint8_t>(columns_of(tracks)),
            .form = form_of(tracks),
            .property = static_cast<std::uint8_t>(property)};
        for (const PlacedTrack& placed : tracks) {
            const Track& track = *placed.track;
            const std::size_t lane = placed.place % run_joints,
                              column = strip->form == StripForm::whole ? lane
                                                                       : count_lanes(strip->joints);
            strip->joints |= joint_bit(lane);
            strip->tracks[lane] = static_cast<std::uint8_t>(column);
            for (std::size_t i = 0; i < track.values.size(); ++i) {
                write_number(table, *strip, i, column, track.values[i]);
            }
            if (waits) {
                constants.set_value(property, lane, narrow(wide_value(track, 0)));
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
    std::array<float, property_count> units_;
    const SkeletonData* rest_;     ///< Null if what is not keyed is to be identity.
    bool shares_rest_;             ///< That skeleton lives as long as the rows do.
    std::size_t least_whole_ = 1;  ///< The fewest tracks in a whole strip.

    /// By table: where the next strip of each form goes. The order of the forms keeps each aligned.
    std::vector<std::array<std::size_t, 4>> filled_;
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
            track.values[i] = read_number(table, strip, i, strip.tracks[lane]);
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
    RowPacker(*rows, tracks, order, traits).pack();
    const std::span<const ClipRun> runs = rows->runs;
    std::uint32_t dense = 0;
    while (dense < runs.size() && runs[dense].index == dense) {
        ++dense;
    }
    rows->keys = {rows->tables.data(), runs.data(), static_cast<std::uint32_t>(runs.size()), dense};
    rows->whole_loop.reserve(rows->runs.size());
    for (const ClipRun& run : rows->runs) {
        rows->whole_loop.push_back(compare_ends(*rows, run, traits.loop_start, traits.duration));
    }
    return rows;
}

std::vector<Track> stored_tracks(const ClipContent& clip) {
    std::vector<Track> tracks;
    std::size_t constants = 0;
    for (const ClipRun& run : clip.rows ? clip.rows->runs : std::span<const ClipRun>()) {
        const PoseRun values = run.constants.copy();
        const std::vector<float>& ends = clip.rows->constant_ends;
        for (std::size_t property = 0; property < property_count; ++property) {
            for_each_bit(run.keyed[property] ^ run.moving[property], [&](std::size_t lane) {
                tracks.push_back(constant_track(clip.joint_at(run.index * run_joints + lane),
                                                static_cast<Property>(property),
                                                ends[std::min(constants++, ends.size() - 1)],
                                                widen(values.value(property, lane))));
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

std::vector<Track> unpack_tracks(const ClipContent& clip) {
    std::vector<Track> tracks = stored_tracks(clip);
    for (Track& track : clip.units[rotation_part] != 0 ? tracks : std::span<Track>()) {
        prepare_keys(track, 0, true);
    }
    return tracks;
}

void prepare_for(const ClipData& clip, const SkeletonData& skeleton) {
    if (clip.rows->in_order_of(skeleton) == nullptr) {
        // Rigs on other threads may be adding to the list too.
        const ClipRows* const rows = pack_tracks(stored_tracks(clip), &skeleton, clip).release();
        const ClipRows* next = nullptr;
        while (!clip.rows->reordered.compare_exchange_weak(next, rows)) {
            rows->reordered = next;
        }
    }
}

}  // namespace orrery::detail
