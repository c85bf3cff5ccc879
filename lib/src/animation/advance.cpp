// `Rig::advance`: the active instances are a source, each a group that one thread poses.
#include <orrery/animation/rig.hpp>

#include "animation/assets.hpp"
#include "animation/instance_table.hpp"
#include "animation/mixer.hpp"
#include "animation/skeleton_data.hpp"
#include "memory/prefetch.hpp"

#include <algorithm>
#include <utility>

namespace orrery {
namespace detail {
namespace {

struct RigFrame {
    const Scene& scene;
    const SkeletonData& skeleton;
    InstanceTable& table;
    double seconds;
    InstructionSet instruction_set;
};

/// Poses the instances of one range.
class Poser {
public:
    Poser(const RigFrame& frame, RangeWriter& range)
        : frame_(frame), range_(range), mixer_(frame.instruction_set, frame.skeleton.rest) {}

    void pose(std::size_t place) {
        InstanceState& state = frame_.table.state(place);
        const std::span<const Node> nodes = frame_.table.nodes(place);
        const bool fade_ended = state.playback.advance(state.paused ? 0 : frame_.seconds);
        const bool layers_changed = std::exchange(state.edited, false) || fade_ended;

        // Catches a character that was destroyed whole before each of its joints is reported.
        if (!state.incomplete && !alive(frame_.scene, nodes[frame_.skeleton.first_root])) {
            state.incomplete = true;
        }
        for (std::size_t page = 0; page < pages_for(nodes.size()); ++page) {
            const auto keyed = mixer_.select(state.playback, page);
            const std::size_t first_joint = page * page_joints;
            for (std::size_t property = 0; property < property_count; ++property) {
                JointSet joints = keyed[property];
                if (layers_changed) {
                    // What is no longer keyed is written one last time, and so at rest.
                    JointSet& driven = frame_.table.driven(place)[page * property_count + property];
                    joints |= std::exchange(driven, joints);
                }
                if (state.incomplete) {
                    joints = living(joints, nodes.subspan(first_joint));
                }
                if (joints != 0) {
                    write_property(static_cast<Property>(property), joints,
                                   place * nodes.size() + first_joint);
                }
            }
        }
    }

private:
    JointSet living(JointSet joints, std::span<const Node> nodes) const {
        JointSet result = 0;
        for_each_joint(joints, [&](std::size_t joint) {
            result |= JointSet{alive(frame_.scene, nodes[joint])} << joint;
        });
        return result;
    }

    void write_property(Property property, JointSet joints, std::size_t first) {
        if (property == Property::rotation) {
            mixer_.rotations(joints, rotations_.data());
            write_runs(Channel::rotation, rotations_.data(), joints, first);
        } else {
            mixer_.vectors(property, joints, vectors_.data());
            write_runs(property == Property::scale ? Channel::scale : Channel::translation,
                       vectors_.data(), joints, first);
        }
    }

    template <class Value>
    void write_runs(Channel channel, const Value* values, JointSet joints, std::size_t first) {
        for_each_run(joints, [&](JointRun run) {
            write(range_, first + run.first,
                  {channel, values + run.first, run.count, sizeof(Value)});
        });
    }

    const RigFrame& frame_;
    RangeWriter& range_;
    Mixer mixer_;
    PageOf<Quat> rotations_{};
    PageOf<Float3> vectors_{};
};

void supply_poses(const void* context, std::size_t first, std::size_t count,
                  RangeWriter& range) noexcept {
    const RigFrame& frame = *static_cast<const RigFrame*>(context);
    const std::size_t joints = frame.skeleton.rest.size();
    Poser poser(frame, range);
    for (std::size_t place = first / joints, end = (first + count) / joints; place < end; ++place) {
        if (place + 1 < end) {
            // The head of an instance, with its fades and its first layer.
            prefetch(&frame.table.state(place + 1), 192);
        }
        poser.pose(place);
    }
}

/// Marks the active instances that have lost a joint, so that it is not reported again.
void mark_incomplete(const Scene& scene, InstanceTable& table) {
    const auto is_alive = [&](Node node) { return alive(scene, node); };
    for (std::size_t place = 0; place < table.active_count(); ++place) {
        const std::span<const Node> nodes = table.nodes(place);
        table.state(place).incomplete = !std::all_of(nodes.begin(), nodes.end(), is_alive);
    }
}

}  // namespace
}  // namespace detail

Status Rig::advance(Hierarchy& scene, double seconds) noexcept {
    detail::Scene& state = detail::Access::scene(scene);
    if (!detail::finite(seconds) || seconds < 0) {
        return detail::refuse(
            state, "Rig::advance",
            {detail::finite(seconds) ? Error::invalid_argument : Error::not_finite});
    }
    const detail::SkeletonData* skeleton = detail::Assets::data(skeleton_);
    if (!table_ || table_->active_count() == 0 || !skeleton) {
        return {};
    }
    const detail::RigFrame frame{state, *skeleton, *table_, seconds,
                                 detail::instruction_set(state)};
    const Status status = detail::apply(
        state, {table_->active_nodes(), skeleton->rest.size(), detail::supply_poses, &frame},
        "Rig::advance", table_->independent());
    if (!status) {
        detail::mark_incomplete(state, *table_);
    }
    table_->idle_paused();
    return status;
}

}  // namespace orrery
