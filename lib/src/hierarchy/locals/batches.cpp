// A batch is all or nothing: one pass checks every range, and a second writes them.

#include "hierarchy/locals/ranges.hpp"
#include "hierarchy/locals/values.hpp"
#include "hierarchy/room.hpp"

namespace orrery::detail {
namespace {

const char* name_of(Channel channel) {
    switch (channel) {
        case Channel::translation: return "set_translations";
        case Channel::rotation: return "set_rotations";
        case Channel::scale: return "set_scales";
        case Channel::precise_translation: return "set_precise_translations";
        case Channel::precise_rotation: return "set_precise_rotations";
        default: return "set_locals";
    }
}

RangeCheck check_batch(const Scene& scene, std::span<const Node> nodes, const Values& values) {
    const Liveness liveness = check_handles(scene, nodes);
    RangeCheck check = find_index_bounds(nodes, liveness);
    const bool precise = values.channel == Channel::precise_translation ||
                         values.channel == Channel::precise_rotation;
    check.route = storable_as_given(scene, values) ? route_for(liveness) : Route::checked;
    check.route = values.channel == Channel::matrix && liveness.alive && nodes.size() >= 4
                      ? Route::split
                      : check.route;
    Lanes doubtful = check.route == Route::checked ? all_lanes : 0;
    LocalBlock split;
    for (std::uint32_t i = 0; (check.route == Route::checked || check.route == Route::split) &&
                              i < nodes.size() && check.error == Error::none;
         ++i) {
        if (check.route == Route::split && lane_of(i) == 0) {
            doubtful = scene.host.kernels.split_matrices(
                slice(values, i, std::min<std::size_t>(block_size, nodes.size() - i)), split);
        }
        if ((doubtful & lane_bit(i)) == 0) {
            continue;
        }
        // A blank local needs the most new records, whatever came before it in the batch.
        Local blank;
        check.error =
            scene.nodes.slot_of(nodes[i]) == 0 ? Error::dead_handle : apply_value(blank, values, i);
        check.position = i;
        if (check.error == Error::none) {
            check.remainders +=
                blank.remainder && !scene.remainders.contains(nodes[i].index()) ? 1 : 0;
            check.precise += precise && !scene.double_records.contains(nodes[i].index()) ? 1 : 0;
        }
    }
    return check;
}

}  // namespace

Status write(Scene& scene, std::span<const Node> nodes, const Values& values) noexcept {
    const Zone zone = scene.host.zone("Orrery batch of locals");
    const char* const call = name_of(values.channel);
    if (nodes.size() != values.count) {
        return refuse(scene, call,
                      {Error::size_mismatch,
                       static_cast<std::uint32_t>(std::min(nodes.size(), values.count))});
    }
    Ranges ranges(nodes.size(), batch_grain);
    const bool threaded = worth_threads(scene, ranges);
    for_each_range(scene, ranges, threaded, [&](std::size_t first, std::size_t count) {
        ranges.checks[first / ranges.grain] =
            check_batch(scene, nodes.subspan(first, count), slice(values, first, count));
    });

    std::size_t remainders = 0, precise = 0, start = 0;
    for (const RangeCheck& check : ranges.all()) {
        if (check.error != Error::none) {
            const std::size_t position = start + check.position;
            return refuse(scene, call,
                          {check.error, static_cast<std::uint32_t>(position), nodes[position]});
        }
        remainders += check.remainders;
        precise += check.precise;
        start += ranges.grain;
    }
    if (!make_room_for_records(scene, remainders, precise)) {
        return refuse(scene, call, {Error::no_memory});
    }

    for_each_range(scene, ranges, threaded && independent(scene, nodes, ranges),
                   [&](std::size_t first, std::size_t count) {
                       write_run(scene, nodes.subspan(first, count), slice(values, first, count),
                                 ranges.checks[first / ranges.grain].route,
                                 [](std::size_t, Error) {});
                   });
    return {};
}

}  // namespace orrery::detail
