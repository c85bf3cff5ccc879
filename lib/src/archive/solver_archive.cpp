// The archive of an `IkSolver`: for each node that it has turned, by rising index, its handle and
// its rotations before and after.

#include "archive/envelope.hpp"
#include "binding/edits.hpp"
#include "ik/turn_records.hpp"
#include "jobs/float_mode.hpp"

namespace orrery::detail {
namespace {

constexpr ArchiveKind solver_archive{{'T', 'U', 'R', 'N'}, 1};

Status read_turns(const Scene& scene, ArchiveReader& in, IkState& state) {
    const StandardFloatMode mode;
    std::size_t next = 0;
    for (std::uint32_t position = 0; in.more(); ++position) {
        const TurnRecord record{Node::from_bits(in.take<std::uint64_t>()), in.take<DoubleQuat>(),
                                in.take<Quat>()};
        if (!finite(record.start) || !finite(record.result)) {
            return {Error::not_finite, position, record.node};
        }
        if (in.overrun() || record.node.index() < next || !nearly_unit(narrow(record.start))) {
            return {Error::damaged_archive, position};
        }
        next = record.node.index() + std::size_t{1};

        // Before any room is made, since that goes by the index.
        if (!alive(scene, record.node)) {
            return {Error::dead_handle, position, record.node};
        }
        if (!make_ik_data(state) ||
            !state.data->records.add(or_heap(state.allocator), record.node.index())) {
            return {Error::no_memory};
        }
        state.data->records[record.node.index()] = record;
    }
    return {};
}

}  // namespace

Saved save_solver(const Scene& scene, const IkState& state) noexcept {
    return write_archive(scene, solver_archive, [&](ArchiveWriter& out) {
        if (state.data == nullptr) {
            return;
        }
        state.data->records.for_each_by_index([&](const TurnRecord& record) {
            if (alive(scene, record.node)) {
                out.put(record.node.bits());
                out.put(record.start);
                out.put(record.result);
            }
        });
    });
}

Status load_solver(const Scene& scene, IkState& state, std::span<const std::byte> bytes) noexcept {
    ArchiveReader in;
    IkState loaded{.allocator = state.allocator};
    Status status{in.open(scene, bytes, solver_archive)};
    status = status ? read_turns(scene, in, loaded) : status;
    if (status) {
        std::swap(state, loaded);
    }
    release(loaded);
    return status ? status : refuse(scene, "load", status);
}

}  // namespace orrery::detail
