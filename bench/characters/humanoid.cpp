#include "characters/character.hpp"
#include "shapes/random.hpp"
#include "suite/loaded_scene.hpp"

#include <glm/matrix.hpp>

#include <cmath>
#include <numbers>
#include <numeric>

namespace bench {
namespace {

using orrery::Property;
using orrery::shapes::Random;

struct Body {
    std::vector<std::uint32_t> parents;
    std::vector<orrery::Transform> rest;
    std::vector<std::string> names;
    std::vector<bool> turns;  // Whether the clips swing the joint.
    Random random{orrery::shapes::default_seed};

    // Returns the last joint.
    std::uint32_t add_limb(std::uint32_t parent, std::size_t joints, float bone, bool swings) {
        for (std::size_t link = 0; link < joints; ++link) {
            const glm::vec3 axis = random.rotation() * glm::vec3(1, 0, 0);
            const glm::quat bend = glm::angleAxis(random.between(0, link == 0 ? 2 : 0.3F), axis);
            parents.push_back(parent);
            rest.push_back({.translation = {0, bone, 0}, .rotation = bend});
            names.emplace_back();
            turns.push_back(swings);
            parent = static_cast<std::uint32_t>(parents.size() - 1);
        }
        return parent;
    }
};

Body humanoid_body() {
    Body body;
    const std::uint32_t hips = body.add_limb(orrery::no_parent, 1, 1, true);
    const std::uint32_t chest = body.add_limb(hips, 3, 0.13F, true);
    const std::uint32_t head = body.add_limb(chest, 2, 0.1F, true);
    body.names[head] = "head";
    for (int side = 0; side < 2; ++side) {
        const std::uint32_t hand = body.add_limb(chest, 4, 0.2F, true);
        for (int finger = 0; finger < 5; ++finger) {
            const std::uint32_t knuckle = body.add_limb(hand, 1, 0.08F, side == 0);
            body.add_limb(knuckle, 2, 0.03F, false);
        }
        std::uint32_t joint = body.add_limb(hips, 4, 0.27F, true);
        for (const char* const name : {"ankle", "knee", "hip"}) {
            body.names[--joint] = std::string(side == 0 ? "left " : "right ") + name;
        }
    }
    return body;
}

orrery::Skin rest_pose_skin(const Body& body) {
    std::vector<glm::mat4> binds;
    for (std::size_t joint = 0; joint < body.parents.size(); ++joint) {
        const glm::mat4 above = joint == 0 ? glm::mat4(1) : binds[body.parents[joint]];
        binds.push_back(glm::inverse(to_matrix(body.rest[joint])) * above);
    }
    std::vector<std::uint32_t> joints(binds.size());
    std::iota(joints.begin(), joints.end(), 0);
    return value_of(orrery::Skin::create(joints, binds));
}

// One property of one joint, swinging once about its rest value in the length of the clip.
struct Swing {
    std::uint32_t joint = 0;
    Property property = Property::rotation;
    float reach = 0;  // In radians, metres or parts of the scale.
    float phase = 0;
    glm::vec3 axis{};

    glm::vec4 at(const orrery::Transform& rest, float fraction) const {
        const float amount = reach * std::sin(2 * std::numbers::pi_v<float> * (fraction + phase));
        if (property == Property::rotation) {
            const glm::quat turned = rest.rotation * glm::angleAxis(amount, axis);
            return {turned.x, turned.y, turned.z, turned.w};
        }
        return {(property == Property::scale ? rest.scale : rest.translation) + amount * axis, 0};
    }
};

// The 27 joints that swing and the hips' translation are 18% of the tracks. Most of the others
// have the noise that an exporter leaves when it bakes a pose.
std::vector<Swing> choose_swings(const Body& body, Random& random) {
    const std::size_t tracks = 3 * body.parents.size();
    std::size_t still_left = (82 * tracks + 50) / 100;
    std::size_t exact_left = (35 * tracks + 50) / 100;
    std::vector<Swing> swings;
    for (std::uint32_t joint = 0; joint < body.parents.size(); ++joint) {
        for (const Property part : {Property::translation, Property::rotation, Property::scale}) {
            float reach = 4e-6F;
            if (part == Property::rotation && body.turns[joint]) {
                reach = random.between(0.1F, 0.6F);
            } else if (part == Property::translation && joint == 0) {
                reach = 0.1F;
            } else if (random.below(still_left--) < exact_left) {
                reach = 0;
                --exact_left;
            }
            swings.push_back(
                {joint, part, reach, random.between(0, 1), random.rotation() * glm::vec3(1, 0, 0)});
        }
    }
    return swings;
}

// The track has a key at frame 0, at frame `frames`, and at each frame whose bit `kept` has.
orrery::Track key_swing(const Swing& swing, const orrery::Transform& rest, Keys keys,
                        std::size_t frames, std::uint64_t kept) {
    using orrery::Interpolation;
    orrery::Track track{.joint = swing.joint, .property = swing.property};
    if (keys == Keys::step || keys == Keys::cubic) {
        track.interpolation =
            keys == Keys::step ? Interpolation::step : Interpolation::cubic_spline;
    }
    const auto add = [&](const glm::vec4& value) {
        for (int index = 0; index < (swing.property == Property::rotation ? 4 : 3); ++index) {
            track.values.push_back(value[index]);
        }
    };
    const auto at = [&](float frame) { return swing.at(rest, frame / static_cast<float>(frames)); };
    constexpr float rate = 30;
    for (std::size_t key = 0; key <= frames; ++key) {
        if (key % frames != 0 && (kept >> key & 1U) == 0) {
            continue;
        }
        const auto frame = static_cast<float>(key);
        track.times.push_back(frame / rate);
        if (keys == Keys::cubic) {
            const glm::vec4 tangent = (at(frame + 0.5F) - at(frame - 0.5F)) * rate;
            add(tangent);
            add(at(frame));
            add(tangent);
        } else {
            add(at(frame));
        }
    }
    return track;
}

}  // namespace

Character humanoid(Keys keys) {
    constexpr std::size_t timelines = 46;
    const Body body = humanoid_body();
    Random random(orrery::shapes::default_seed);
    std::vector<std::vector<orrery::Track>> clips(mixed_clips);
    std::size_t frames = 30;
    for (std::vector<orrery::Track>& tracks : clips) {
        std::size_t changing = 0;
        for (const Swing& swing : choose_swings(body, random)) {
            std::uint64_t kept = ~std::uint64_t{0};
            if (keys == Keys::many_timelines && swing.reach != 0) {
                Random choice(changing++ % timelines);
                kept = choice.next();
                kept |= choice.next();
            }
            tracks.push_back(key_swing(swing, body.rest[swing.joint], keys, frames, kept));
        }
        frames += 4;
    }
    const orrery::Skeleton skeleton = value_of(orrery::Skeleton::create(body.parents, body.rest));
    return {value_of(skeleton.with_joint_names(body.names)), rest_pose_skin(body), clips};
}

}  // namespace bench
