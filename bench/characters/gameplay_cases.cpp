#include "characters/gameplay_cases.hpp"

#include "suite/loaded_scene.hpp"

#include <orrery/ik.hpp>

#include <stdexcept>

namespace bench {
namespace {

void require_that(bool holds, const char* fault) {
    if (!holds) {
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
            require_that(glm::distance(scene.world_position(leg.end), leg.target) < 1e-4F,
                         "a foot is not at its target");
        }
        for (const orrery::AimGoal& head : heads_) {
            const glm::mat4 world = scene.world(head.node);
            require_that(glm::distance(glm::normalize(head.target - glm::vec3(world[3])),
                                       -glm::normalize(glm::vec3(world[2]))) < 1e-4F,
                         "a head does not face its target");
        }
    }

private:
    orrery::IkSolver solver_;
    std::vector<orrery::TwoBoneGoal> legs_;
    std::vector<orrery::AimGoal> heads_;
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
    return {gameplay_frame<IkFrame>("animate-ik", humanoids, InstanceKind::ordinary)};
}

}  // namespace bench
