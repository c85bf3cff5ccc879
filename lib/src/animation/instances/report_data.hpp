#pragma once

#include "animation/instances/instance_table.hpp"

#include <orrery/animation/report.hpp>

namespace orrery::detail {

/// What an `AdvanceReport` holds. It is filled in three passes: a survey that counts each
/// instance's events, a sum that makes room for them, and then their writing.
struct ReportData {
    struct Entry {
        std::uint32_t generation = 0;                  ///< That of the instance, if it has moved.
        std::size_t first_event = 0, event_count = 0;  ///< From the first of its batch.
    };

    /// The instances that are surveyed together.
    static constexpr std::size_t batch = block_size;

    explicit ReportData(Allocator* allocator);

    /// Null if the report has never been filled.
    static ReportData* of(const AdvanceReport& report) { return report.data_.get(); }

    /// Empties a report, and gives it room for a table's instances. Throws if there is no memory.
    static void prepare(AdvanceReport& report, const InstanceTable* table);

    /// Threads may survey distinct batches at once.
    void survey(const InstanceTable& table, std::size_t number, double seconds);

    /// Throws if there is no memory.
    void make_room_for_events(const InstanceTable& table);

    /// Before the instance moves on. Threads may write for distinct instances at once.
    void write_events(const InstanceTable& table, std::uint32_t index, double seconds);

    const void* rig = nullptr;  ///< The `identity` of its table.
    HostArray<Entry> entries;   ///< This and `motions` go by `Instance::index`.
    HostArray<RootStep> motions;
    HostArray<std::size_t> batch_starts;  ///< At first, the number of each batch's events.
    HostArray<PlaybackEvent> events;
    HostArray<Instance> ended;
};

}  // namespace orrery::detail
