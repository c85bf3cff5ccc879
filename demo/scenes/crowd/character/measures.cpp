#include "scenes/crowd/character/measures.hpp"

#include "framework/angles.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <optional>
#include <utility>
#include <vector>

namespace demo {
namespace {

constexpr int cycle_samples = 96;

// These are shares of a character's height.
constexpr float foot_share = 0.12F;    ///< What lies below this is foot.
constexpr float planted_gap = 0.015F;  ///< A foot this near the ground is on it.
constexpr float least_travel = 0.1F;

/// The value that `share` of those of `items`, which are not none, lie below.
template <class Item, class Read>
float quantile(const std::vector<Item>& items, float share, const Read& read) {
    std::vector<float> values(items.size());
    std::transform(items.begin(), items.end(), values.begin(), read);
    const auto nth = values.begin() + std::lround(share * static_cast<float>(values.size() - 1));
    std::nth_element(values.begin(), nth, values.end());
    return *nth;
}

glm::vec3 quantiles(const std::vector<glm::vec3>& points, float share) {
    glm::vec3 found(0);
    for (int axis = 0; axis < 3; ++axis) {
        found[axis] = quantile(points, share, [&](const glm::vec3& point) { return point[axis]; });
    }
    return found;
}

glm::vec3 along_ground(const glm::vec3& way) { return {way.x, 0, way.z}; }

/// Blender counts frames from 1, and a loop would stand still until its first key.
orrery::Result<orrery::Clip> from_first_key(const orrery::Clip& clip) {
    const auto start = static_cast<float>(clip.first_key_time());
    orrery::Result<std::vector<orrery::Track>> tracks = clip.tracks();
    if (start <= 0 || !tracks) {
        return clip;
    }
    std::vector<orrery::Track> moved = *std::move(tracks);
    for (orrery::Track& track : moved) {
        for (float& time : track.times) {
            time -= start;
        }
    }
    return orrery::Clip::create(moved);
}

/// The joint that ends the clip more than `least` from where it began, and takes most of the
/// character with it. Of several, the highest in the skeleton.
std::optional<std::uint32_t> travelling_joint(Mannequin& mannequin, const orrery::Clip& clip,
                                              float least) {
    const std::span<const std::uint32_t> parents = mannequin.skeleton().parents();
    mannequin.pose(clip, 0);
    const std::vector<glm::vec3> body = mannequin.surface();
    std::vector<glm::vec3> starts(parents.size());
    for (std::size_t joint = 0; joint < parents.size(); ++joint) {
        starts[joint] = mannequin.joint_position(joint);
    }
    mannequin.pose(clip, clip.duration());
    const glm::vec3 shift = quantiles(mannequin.surface(), 0.5F) - quantiles(body, 0.5F);
    if (glm::length(along_ground(shift)) <= least) {
        return std::nullopt;
    }
    // Each joint that travels votes for the highest one above it that does.
    std::vector<std::size_t> votes(parents.size());
    for (std::uint32_t joint = 0; joint < parents.size(); ++joint) {
        std::optional<std::uint32_t> top;
        for (std::uint32_t above = joint; above != orrery::no_parent; above = parents[above]) {
            if (glm::length(along_ground(mannequin.joint_position(above) - starts[above])) <=
                least) {
                break;
            }
            top = above;
        }
        votes[top.value_or(0)] += top ? 1 : 0;
    }
    const auto winner = std::max_element(votes.begin(), votes.end());
    return *winner > 0 ? std::optional(static_cast<std::uint32_t>(winner - votes.begin()))
                       : std::nullopt;
}

/// The lowest point of the feet, from one sample to the next.
struct Contact {
    float phase = 0;
    glm::vec3 place{0};
    glm::vec3 slide{0};
};

/// Those of a cycle's contacts that are on the ground. `feet` are positions in the surface.
std::vector<Contact> planted_contacts(Mannequin& mannequin, const orrery::Clip& clip,
                                      const std::vector<std::size_t>& feet, const Build& build) {
    std::vector<Contact> contacts;
    mannequin.pose(clip, 0);
    std::vector<glm::vec3> before = mannequin.surface();
    for (int sample = 1; sample <= cycle_samples; ++sample) {
        const float phase = static_cast<float>(sample) / cycle_samples;
        mannequin.pose(clip, phase * clip.duration());
        std::vector<glm::vec3> after = mannequin.surface();
        const std::size_t lowest =
            *std::min_element(feet.begin(), feet.end(), [&](std::size_t one, std::size_t other) {
                return before[one].y + after[one].y < before[other].y + after[other].y;
            });
        contacts.push_back({phase - 0.5F / cycle_samples, (before[lowest] + after[lowest]) / 2.0F,
                            after[lowest] - before[lowest]});
        before = std::move(after);
    }
    // Not the very lowest, since a toe often dips into the ground.
    const float ground =
        std::max(build.footing.y,
                 quantile(contacts, 0.15F, [](const Contact& contact) { return contact.place.y; }));
    std::erase_if(contacts, [&](const Contact& contact) {
        return contact.place.y > ground + planted_gap * build.size.y;
    });
    return contacts;
}

/// The way that would keep the contacts still, if the whole cycle were like most of them.
glm::vec3 median_travel(const std::vector<Contact>& contacts) {
    return glm::vec3(
               quantile(contacts, 0.5F, [](const Contact& contact) { return contact.slide.x; }), 0,
               quantile(contacts, 0.5F, [](const Contact& contact) { return contact.slide.z; })) *
           float{-cycle_samples};
}

float left_step_phase(const std::vector<Contact>& contacts, const glm::vec3& travel) {
    const glm::vec3 left = glm::cross(glm::vec3(0, 1, 0), travel);
    float middle = 0;
    for (const Contact& contact : contacts) {
        middle += glm::dot(contact.place, left) / static_cast<float>(contacts.size());
    }
    std::complex<float> mean;
    for (const Contact& contact : contacts) {
        mean +=
            (glm::dot(contact.place, left) - middle) * std::polar(1.0F, full_turn * contact.phase);
    }
    const float turns = std::arg(mean) / full_turn;
    return std::isfinite(turns) ? glm::fract(turns) : 0;
}

}  // namespace

Build measure_build(const Mannequin& mannequin, const glm::quat& turn) {
    std::vector<glm::vec3> points = mannequin.surface();
    if (points.empty()) {
        return {};
    }
    for (glm::vec3& point : points) {
        point = turn * point;
    }
    const float ground = quantiles(points, 0).y;
    Build build{.size = quantiles(points, 0.95F) - quantiles(points, 0.05F)};
    build.size.y = quantiles(points, 1).y - ground;
    std::erase_if(points, [&](const glm::vec3& point) {
        return point.y > ground + foot_share * build.size.y;
    });
    build.footing = (quantiles(points, 0) + quantiles(points, 1)) / 2.0F;
    build.footing.y = ground;
    return build;
}

orrery::Result<Cycle> measure_cycle(Mannequin& mannequin, const orrery::Clip& clip) {
    orrery::Result<orrery::Clip> loop = from_first_key(clip);
    if (!loop) {
        return orrery::Result<Cycle>::failure(loop.message());
    }
    mannequin.pose({}, 0);
    const Build build = measure_build(mannequin, about_y(0));
    const std::vector<glm::vec3> at_rest = mannequin.surface();
    std::vector<std::size_t> feet;
    for (std::size_t point = 0; point < at_rest.size(); ++point) {
        if (at_rest[point].y <= build.footing.y + foot_share * build.size.y) {
            feet.push_back(point);
        }
    }
    if (feet.empty() || loop->duration() <= 0) {
        return Cycle{.clip = *loop};
    }

    const float least = least_travel * build.size.y;
    if (const std::optional<std::uint32_t> root = travelling_joint(mannequin, *loop, least)) {
        loop = loop->with_root_motion(mannequin.skeleton(), {.joint = *root});
        if (!loop) {
            return orrery::Result<Cycle>::failure(loop.message());
        }
    }
    Cycle cycle{.clip = *loop};
    std::vector<Contact> contacts = planted_contacts(mannequin, *loop, feet, build);
    const glm::vec3 travel = loop->has_root_motion()
                                 ? along_ground(loop->root_motion(0, loop->duration()).translation)
                                 : median_travel(contacts);
    if (glm::length(travel) > least) {
        // A foot that skims the ground as it swings forwards is not planted.
        std::erase_if(contacts,
                      [&](const Contact& contact) { return glm::dot(contact.slide, travel) > 0; });
        cycle.travel =
            loop->has_root_motion() || contacts.empty() ? travel : median_travel(contacts);
        cycle.left_step = left_step_phase(contacts, travel) * loop->duration();
    }
    return cycle;
}

}  // namespace demo
