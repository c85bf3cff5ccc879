// Filling an `AdvanceReport`.

#include "animation/instances/report_data.hpp"
#include "animation/instances/rig_calls.hpp"
#include "animation/playback/step.hpp"
#include "jobs/zone.hpp"

#include <algorithm>

namespace orrery {
namespace detail {

ReportData::ReportData(Allocator* allocator)
    : entries(HostAllocator<Entry>(allocator)),
      motions(entries.get_allocator()),
      batch_starts(entries.get_allocator()),
      events(entries.get_allocator()),
      ended(entries.get_allocator()) {}

void ReportData::prepare(AdvanceReport& report, const InstanceTable* table) {
    ReportData& data = make_once(report.data_);
    const std::size_t count = table != nullptr ? table->index_count() : 0;
    const auto fit = [](auto& array, std::size_t size) {
        make_room(array, size);
        array.resize(size);
    };
    data.rig = table != nullptr ? table->identity : nullptr;
    fit(data.entries, count);
    fit(data.motions, count);
    fit(data.batch_starts, (count + batch - 1) / batch);
    data.ended.clear();
    data.ended.reserve(count != 0 ? data.entries.capacity() : 0);
    data.events.clear();
}

void ReportData::survey(const InstanceTable& table, std::size_t number, double seconds) {
    std::size_t total = 0;
    const auto end = static_cast<std::uint32_t>(std::min((number + 1) * batch, entries.size()));
    for (auto index = static_cast<std::uint32_t>(number * batch); index < end; ++index) {
        Entry& entry = entries[index] = {0, total};
        const InstanceTable::Entry& own = table.entry(index);
        if (seconds == 0 || !own.playing || own.ending || table.state(index).own.paused) {
            continue;
        }
        const Playback& playback = table.state(index).playback;
        total += entry.event_count = step_events(playback, seconds, {}, nullptr);
        if (moving_joint(playback, table.held) != no_index) {
            motions[index] = step_motion(playback, table.held, seconds);
            entry.generation = own.generation;
        }
    }
    batch_starts[number] = total;
}

void ReportData::make_room_for_events(const InstanceTable& table) {
    std::size_t total = 0;
    for (std::size_t& start : batch_starts) {
        total += std::exchange(start, total);
    }
    // Events come in bursts, so room for one an instance saves most later growth. What a step of an
    // hour took is given back.
    const std::size_t room = std::max(total, table.size());
    if (room > events.capacity() || events.capacity() > 32 * room + max_reported_laps) {
        HostArray<PlaybackEvent> fitting(events.get_allocator());
        fitting.reserve(room > events.capacity() ? std::max(room, 2 * events.capacity()) : room);
        events.swap(fitting);
    }
    events.resize(total);
}

void ReportData::write_events(const InstanceTable& table, std::uint32_t index, double seconds) {
    if (const Entry& entry = entries[index]; entry.event_count != 0) {
        step_events(table.state(index).playback, seconds, table.handle(index),
                    &events[batch_starts[index / batch] + entry.first_event]);
    }
}

}  // namespace detail

void AdvanceReport::clear() noexcept {
    if (data_.get() != nullptr) {
        data_->entries.clear();
        data_->events.clear();
        data_->ended.clear();
    }
}

std::span<const PlaybackEvent> AdvanceReport::events() const noexcept {
    return data_.get() != nullptr ? data_->events : std::span<const PlaybackEvent>();
}

std::span<const Instance> AdvanceReport::ended() const noexcept {
    return data_.get() != nullptr ? data_->ended : std::span<const Instance>();
}

detail::Trs AdvanceReport::plain_root_motion(Instance instance) const noexcept {
    if (data_.get() == nullptr || !instance || instance.index() >= data_->entries.size() ||
        data_->entries[instance.index()].generation != instance.bits() >> 32) {
        return {};
    }
    const detail::StandardFloatMode mode;
    const detail::RootStep& motion = data_->motions[instance.index()];
    return {detail::narrow(motion.translation), detail::narrow(detail::rotation_by(motion.turn))};
}

}  // namespace orrery
