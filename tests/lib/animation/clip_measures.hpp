// The worlds that a clip gives, by glm in double precision, and how far two clips are apart.
#pragma once

#include <orrery/animation.hpp>

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <vector>

namespace orrery::animation_test {

/// By joint. An additive clip is added to the rest pose.
inline std::vector<glm::dmat4> worlds_at(const Skeleton& skeleton, const Clip& clip, double time) {
    std::vector<Transform> locals =
        clip.is_additive() ? std::vector<Transform>(skeleton.joint_count()) : skeleton.rest_pose();
    clip.sample(time, locals);
    std::vector<glm::dmat4> worlds(locals.size(), glm::dmat4(0));
    // NOLINTNEXTLINE(misc-no-recursion): as deep as the skeleton
    const auto compose = [&](const auto& self, std::uint32_t joint) -> glm::dmat4 {
        if (joint != no_parent && worlds[joint][3][3] == 0) {
            const Transform base = clip.is_additive() ? skeleton.rest(joint) : Transform{},
                            &own = locals[joint];
            const glm::dmat4 placed =
                glm::translate(self(self, skeleton.parents()[joint]),
                               glm::dvec3(base.translation + own.translation));
            worlds[joint] = glm::scale(
                placed * glm::mat4_cast(glm::dquat(base.rotation) * glm::dquat(own.rotation)),
                glm::dvec3(base.scale * own.scale));
        }
        return joint != no_parent ? worlds[joint] : glm::dmat4(1);
    };
    for (std::uint32_t joint = 0; joint < worlds.size(); ++joint) {
        compose(compose, joint);
    }
    return worlds;
}

/// The most, at `moments` times, by which a joint or a point at `skin` from it at rest differs.
inline double clips_apart(const Skeleton& skeleton, const Clip& one, const Clip& other, double skin,
                          int moments) {
    const std::vector<glm::dmat4> rest = worlds_at(skeleton, {}, 0);
    double most = 0;
    for (int moment = 0; moment <= moments; ++moment) {
        const double time = one.duration() * moment / moments;
        const std::vector<glm::dmat4> first = worlds_at(skeleton, one, time),
                                      second = worlds_at(skeleton, other, time);
        for (std::size_t joint = 0; joint < rest.size(); ++joint) {
            const glm::dmat4 gap = first[joint] - second[joint];
            for (int axis = 0; axis < 3; ++axis) {
                const double size = glm::length(rest[joint][axis]),
                             reach = size > 0 ? skin / size : 0;
                most = std::max({most, glm::length(gap[3] + gap[axis] * reach),
                                 glm::length(gap[3] - gap[axis] * reach)});
            }
        }
    }
    return most;
}

}  // namespace orrery::animation_test
