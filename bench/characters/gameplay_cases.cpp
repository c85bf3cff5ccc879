#include "characters/gameplay_cases.hpp"

#include "suite/loaded_scene.hpp"

#include <orrery/ik.hpp>

#include <stdexcept>

namespace bench {
namespace {

void require_near(const glm::vec3& found, const glm::vec3& expected, const char* fault) {
    if (!(glm::distance(found, expected) < 1e-4F)) {
        throw std::runtime_error(fault);
    }
}

// A crowd that plays one clip, in a frame that has room for more between its steps.
class PlayingFrame {
public:
    PlayingFrame(const Character& character, std::size_t count, InstanceKind kind,
                 const orrery::Options& options)
        : crowd(playing_crowd(character, count, kind, options)),
          character_(character),
          palettes_(count * character.skin.joint_count()) {}

    void advance() { require(crowd->rig.advance(crowd->scene, frame_seconds)); }

    void finish() {
        crowd->scene.update();
        require(crowd->rig.write_palettes(crowd->scene, character_.skin, crowd->instances,
                                          rows_buffer(palettes_)));
    }

    std::uint32_t joint_named(const std::string& name) const {
        const std::optional<std::uint32_t> joint = character_.skeleton.find_joint(name);
        if (!joint) {
            throw std::invalid_argument("the character has no joint named " + name);
        }
        return *joint;
    }

    std::shared_ptr<RigCrowd> crowd;

private:
    const Character& character_;
    HugeVector<Rows> palettes_;
};

// Each foot is held a little nearer to its hip than it starts, and each head looks to one side.
class IkFrame : PlayingFrame {
public:
    IkFrame(const Character& character, std::size_t count, InstanceKind kind,
            const orrery::Options& options)
        : PlayingFrame(character, count, kind, options) {
        advance();
        finish();
        const orrery::Hierarchy& scene = crowd->scene;
        for (const orrery::Instance instance : crowd->instances) {
            const auto node = [&](const std::string& name) {
                return crowd->rig.joint(instance, joint_named(name));
            };
            for (const std::string side : {"left ", "right "}) {
                orrery::TwoBoneGoal leg{node(side + "hip"), node(side + "knee"),
                                        node(side + "ankle")};
                leg.target =
                    glm::mix(scene.world_position(leg.base), scene.world_position(leg.end), 0.7F);
                leg.pole = glm::vec3(scene.world(leg.middle) * glm::vec4(0, 0, 1, 1));
                legs_.push_back(leg);
            }
            const orrery::Node head = node("head");
            heads_.push_back({.node = head,
                              .target = scene.world(head) * glm::vec4(1, 0, -4, 1),
                              .max_angle = 1});
        }
    }

    void run() {
        advance();
        require(solver_.reach(crowd->scene, legs_));
        require(solver_.aim(crowd->scene, heads_));
        finish();
    }

    // The clips have hardly moved yet, so every target is within reach.
    void check() const {
        const orrery::Hierarchy& scene = crowd->scene;
        for (const orrery::TwoBoneGoal& leg : legs_) {
            require_near(scene.world_position(leg.end), leg.target, "a foot is not at its target");
        }
        for (const orrery::AimGoal& head : heads_) {
            const glm::mat4 world = scene.world(head.node);
            require_near(-glm::normalize(glm::vec3(world[2])),
                         glm::normalize(head.target - glm::vec3(world[3])),
                         "a head does not face its target");
        }
    }

private:
    orrery::IkSolver solver_;
    std::vector<orrery::TwoBoneGoal> legs_;
    std::vector<orrery::AimGoal> heads_;
};

// The character's second clip, as differences from its first keys, is added to its first.
class AdditiveFrame : PlayingFrame {
public:
    AdditiveFrame(const Character& character, std::size_t count, InstanceKind kind,
                  const orrery::Options& options)
        : PlayingFrame(character, count, kind, options),
          clips_{character.clips[0], value_of(character.clips[1].as_additive())} {
        for (const orrery::Instance instance : crowd->instances) {
            const double time = crowd->rig.time(instance);
            const orrery::Layer layers[] = {{.clip = clips_[0], .time = time},
                                            {.clip = clips_[1], .time = time, .weight = weight}};
            require(crowd->rig.blend(crowd->scene, instance, layers));
        }
    }

    void run() {
        advance();
        finish();
    }

    void check() const {
        std::vector<orrery::Transform> pose(clips_[0].joint_count());
        for (std::size_t i = 0; i < crowd->instances.size(); ++i) {
            const auto hips_in = [&](std::size_t layer) {
                require(clips_[layer].sample(crowd->rig.time(crowd->instances[i], layer), pose));
                return pose[0].translation;
            };
            const glm::vec3 base = hips_in(0), added = weight * hips_in(1);
            require_near(crowd->rig.joint_world(crowd->scene, crowd->instances[i], 0)[3],
                         crowd->scene.world(crowd->anchor_nodes[i]) * glm::vec4(base + added, 1),
                         "the hips are not where the two layers put them");
        }
    }

private:
    static constexpr float weight = 0.5F;

    orrery::Clip clips_[2];
};

// The hips' sway and yaw move the anchors. The path is closed, so a lap adds nothing.
class RootMotionFrame : PlayingFrame {
public:
    RootMotionFrame(const Character& character, std::size_t count, InstanceKind kind,
                    const orrery::Options& options)
        : PlayingFrame(character, count, kind, options) {
        const orrery::Marker footstep{0.5F, 1};
        clip_ = value_of(character.clips[0].with_root_motion(character.skeleton, {.yaw = true}));
        clip_ = value_of(clip_.with_markers({&footstep, 1}));
        for (std::size_t i = 0; i < count; ++i) {
            const double time = crowd->rig.time(crowd->instances[i]);
            require(crowd->rig.play(crowd->scene, crowd->instances[i], {clip_, time}));
            starts_.push_back({time, crowd->scene.world(crowd->anchor_nodes[i])});
        }
    }

    void run() {
        require(orrery::advance(crowd->rig, crowd->scene, frame_seconds, report_));
        require(orrery::move_anchors(crowd->rig, crowd->scene, report_));
        finish();
    }

    void check() const {
        for (std::size_t i = 0; i < starts_.size(); ++i) {
            const orrery::Transform moved =
                clip_.root_motion(starts_[i].time, crowd->rig.time(crowd->instances[i]));
            require_near(crowd->scene.world_position(crowd->anchor_nodes[i]),
                         starts_[i].world * glm::vec4(moved.translation, 1),
                         "an anchor has not followed the root motion");
        }
    }

private:
    struct Start {
        double time;
        glm::mat4 world;
    };

    orrery::Clip clip_;
    std::vector<Start> starts_;
    orrery::AdvanceReport report_;
};

template <class Frame>
FrameSpec gameplay_frame(const char* work, const CrowdSpec& crowd, InstanceKind kind) {
    const auto make = [=](GroupCache& cache, const orrery::Options& options) {
        const auto frame =
            std::make_shared<Frame>(crowd.character(cache), crowd.count, kind, options);
        return Workload{.frame = [frame] { frame->run(); },
                        .check = [frame] { frame->check(); },
                        .items = crowd.count};
    };
    const char* const who = kind == InstanceKind::compact ? "compact" : "orrery";
    return {{work, crowd.shape, crowd.count, who},
            make,
            Label{"animate", crowd.shape, crowd.count, who}.name()};
}

}  // namespace

std::vector<FrameSpec> gameplay_frames(const CrowdSpec& humanoids) {
    std::vector frames{gameplay_frame<IkFrame>("animate-ik", humanoids, InstanceKind::ordinary)};
    for (const InstanceKind kind : {InstanceKind::ordinary, InstanceKind::compact}) {
        frames.push_back(gameplay_frame<AdditiveFrame>("animate-additive", humanoids, kind));
        frames.push_back(gameplay_frame<RootMotionFrame>("animate-root-motion", humanoids, kind));
    }
    return frames;
}

}  // namespace bench
