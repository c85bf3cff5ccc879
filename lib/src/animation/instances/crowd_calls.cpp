// The calls that take a whole crowd in each frame, apart from advancing and posing it.

#include "animation/instances/report_data.hpp"
#include "animation/instances/settings.hpp"
#include "animation/pose/curves.hpp"
#include "binding/steps.hpp"
#include "jobs/relaxed.hpp"
#include "jobs/zone.hpp"

#include <orrery/animation/playing.hpp>

namespace orrery {
namespace {

using namespace detail;

/// The fewest instances for which another thread is worth waking.
constexpr std::size_t crowd_grain = 2048;

/// The refusal with the lowest index. Threads may report at once.
class FirstRefusal {
public:
    void report(std::size_t index, Error error) {
        relaxed::lower(key_, std::uint64_t{index} << 8 | static_cast<std::uint8_t>(error));
    }
    Status status() const {
        return key_ == none
                   ? Status{}
                   : Status{static_cast<Error>(key_ & 0xFF), static_cast<std::uint32_t>(key_ >> 8)};
    }

private:
    static constexpr std::uint64_t none = ~std::uint64_t{0};
    std::uint64_t key_ = none;
};

/// Calls `check(state or null, position)` for each instance, and if all pass, `store` likewise.
template <class Check, class Store>
Status set_each(Rig& rig, const Hierarchy& scene, const char* call,
                std::span<const Instance> instances, const Check& check, const Store& store) {
    const Zone zone(profiler(Access::scene(scene)), "Orrery batch of settings");
    InstanceTable* const table = RigAccess::table(rig);
    FirstRefusal refusal;
    std::uint8_t may_repeat = 0;
    scene.parallel_for(instances.size(), crowd_grain, [&](std::size_t first, std::size_t count) {
        bool ascending = true;
        for (std::size_t i = first; i < first + count; ++i) {
            if (const Error error = check(state_of(table, instances[i]), i); error != Error::none) {
                return refusal.report(i, error);
            }
            ascending = ascending && (i == 0 || instances[i - 1].index() < instances[i].index());
        }
        relaxed::raise<std::uint8_t>(may_repeat, ascending ? 0 : 1);
    });
    if (const Status status = refusal.status(); !status) {
        return refuse_call(scene, call, status.error, status.index);
    }
    // Each thread takes some of the indices, so that an instance's last entry wins.
    const std::size_t parts =
        may_repeat != 0 ? std::min(scene.threads(), instances.size() / crowd_grain + 1) : 0;
    if (parts == 0) {
        scene.parallel_for(instances.size(), crowd_grain,
                           [&](std::size_t first, std::size_t count) {
                               for (std::size_t i = first; i < first + count; ++i) {
                                   store(table->state(instances[i].index()), i);
                               }
                           });
    }
    scene.parallel_for(parts, 1, [&](std::size_t part, std::size_t /*one*/) {
        const std::size_t size = table->index_count() / parts + 1;
        for (std::size_t i = 0; i < instances.size(); ++i) {
            if (instances[i].index() - part * size < size) {
                store(table->state(instances[i].index()), i);
            }
        }
    });
    return {};
}

}  // namespace

Status set_weights(Rig& rig, const Hierarchy& scene, std::span<const Instance> instances,
                   std::span<const float> weights) noexcept {
    const std::size_t each = instances.empty() ? 0 : weights.size() / instances.size();
    if (each * instances.size() != weights.size()) {
        return refuse_call(scene, "set_weights", Error::size_mismatch);
    }
    return set_each(
        rig, scene, "set_weights", instances,
        [&](const InstanceState* state, std::size_t i) {
            return check_weights(state, weights.subspan(i * each, each)).error;
        },
        [&](InstanceState& state, std::size_t i) {
            store_weights(state, weights.subspan(i * each, each));
        });
}

Status set_speeds(Rig& rig, const Hierarchy& scene, std::span<const Instance> instances,
                  std::span<const double> speeds, std::size_t position) noexcept {
    if (instances.size() != speeds.size()) {
        return refuse_call(scene, "set_speeds", Error::size_mismatch);
    }
    return set_each(
        rig, scene, "set_speeds", instances,
        [&](const InstanceState* state, std::size_t i) {
            return check_setting(state, layer_at(state, position), speeds[i]);
        },
        [&](InstanceState& state, std::size_t i) {
            state.playback.layers[layer_at(&state, position)].speed = speeds[i];
        });
}

Status move_anchors(const Rig& rig, Hierarchy& scene, const AdvanceReport& report) noexcept {
    using namespace detail;
    Scene& target = Access::scene(scene);
    const Zone zone(profiler(target), "Orrery move_anchors");
    const ReportData* const data = ReportData::of(report);
    const InstanceTable* const table = RigAccess::table(rig);
    const std::size_t size = data != nullptr && table != nullptr ? data->entries.size() : 0;
    if (size != 0 && data->rig != table->identity) {
        return refuse_call(scene, "move_anchors", Error::invalid_argument);
    }
    const auto moves = [&](std::size_t index) {
        const RootStep& motion = data->motions[index];
        const auto instance =
            Instance::from_bits(std::uint64_t{data->entries[index].generation} << 32 | index);
        return state_of(table, instance) != nullptr &&
               (largest(motion.translation) != 0 || largest(motion.turn) != 0);
    };
    const auto anchor_to_move = [&](std::size_t index) {
        return moves(index) ? table->anchor_of(target, static_cast<std::uint32_t>(index)) : Node{};
    };
    // An anchor that is shared has to be moved in the order of the instances.
    const bool threaded = size >= 2 * crowd_grain && scene.threads() > 1 &&
                          all_distinct(
                              target, size,
                              [](const void* context, std::size_t index) {
                                  return (*static_cast<decltype(&anchor_to_move)>(context))(index);
                              },
                              &anchor_to_move);

    FirstRefusal refusal;
    scene.parallel_for(
        size, threaded ? crowd_grain : size + 1, [&](std::size_t first, std::size_t count) {
            const StandardFloatMode mode;
            for (std::size_t index = first; index < first + count; ++index) {
                if (!moves(index)) {
                    continue;
                }
                const Node anchor = table->anchor_of(target, static_cast<std::uint32_t>(index));
                const RootStep& motion = data->motions[index];
                const DoubleQuat turn = rotation_by(motion.turn);
                const Error error = alive(target, anchor)
                                        ? step_node(target, anchor, motion.translation,
                                                    largest(motion.turn) != 0 ? &turn : nullptr)
                                        : Error::dead_handle;
                if (error != Error::none) {
                    refuse_call(scene, "move_anchors", error, index, anchor);
                    refusal.report(index, error);
                }
            }
        });
    Status status = refusal.status();
    status.node = status ? Node{} : table->anchor_of(target, status.index);
    return status;
}

Status write_curves(const Rig& rig, const Hierarchy& scene, std::span<const Instance> instances,
                    std::span<float> values) noexcept {
    using namespace detail;
    const Zone zone(profiler(Access::scene(scene)), "Orrery write_curves");
    const InstanceTable* const table = RigAccess::table(rig);
    for (std::size_t i = 0; i < instances.size(); ++i) {
        if (state_of(table, instances[i]) == nullptr) {
            return refuse_call(scene, "write_curves", Error::dead_handle, i);
        }
    }
    if (instances.empty() || values.empty()) {
        return {};
    }
    if (values.size() % instances.size() != 0) {
        return refuse_call(scene, "write_curves", Error::size_mismatch);
    }
    constexpr std::size_t grain = 4096;  // In curves.
    const std::size_t each = values.size() / instances.size();
    scene.parallel_for(
        instances.size(), grain / each + 1, [&](std::size_t first, std::size_t count) {
            const StandardFloatMode mode;
            for (std::size_t i = first; i < first + count; ++i) {
                mix_curves(table->state(instances[i].index()).plans.current(), table->held,
                           rig.skeleton().curves(), values.subspan(i * each, each));
            }
        });
    return {};
}

}  // namespace orrery
