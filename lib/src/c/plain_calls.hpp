// The compiled members behind the classes' inline calls, which convert glm's types and so cannot be
// used here: a program may have configured glm otherwise.
#pragma once

#include <orrery/animation/clip.hpp>
#include <orrery/animation/report.hpp>
#include <orrery/animation/rig.hpp>
#include <orrery/animation/skeleton.hpp>
#include <orrery/animation/skin.hpp>
#include <orrery/commands.hpp>
#include <orrery/forest.hpp>

namespace orrery::detail {

struct PlainCalls {
    static Status compose(const Forest& forest, const TransformFields& locals,
                          const MatrixBuffer& out) {
        return forest.compose_fields(locals, out);
    }
    static Status compose(const Forest& forest, const Values& matrices, const MatrixBuffer& out) {
        return forest.compose_matrices(matrices, out);
    }
    static Node record(Commands& commands, const Command& command) {
        return detail::record(commands.list_, command);
    }

    static Trs rest(const Skeleton& skeleton, std::size_t joint) {
        return skeleton.plain_rest(joint);
    }
    static Matrix4 inverse_bind(const Skin& skin, std::size_t entry) {
        return skin.plain_inverse_bind(entry);
    }
    static Status sample(const Clip& clip, double time, void* locals, const Values& layout) {
        return clip.plain_sample(time, locals, layout);
    }
    static Result<Clip> as_additive(const Clip& clip, const Values& reference) {
        return clip.plain_as_additive(reference);
    }
    static Result<Clip> with_root_motion(const Clip& clip, const Skeleton& skeleton,
                                         const PlainRootMotionOptions& options) {
        return clip.plain_with_root_motion(skeleton, options);
    }
    static Trs root_motion(const Clip& clip, double from, double to) {
        return clip.plain_root_motion(from, to);
    }
    static Trs root_motion(const AdvanceReport& report, Instance instance) {
        return report.plain_root_motion(instance);
    }
    static Matrix4 joint_world(const Rig& rig, const Hierarchy& scene, Instance instance,
                               std::size_t joint) {
        return rig.plain_joint_world(scene, instance, joint);
    }
};

}  // namespace orrery::detail
