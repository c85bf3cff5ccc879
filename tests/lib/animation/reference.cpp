#include "lib/animation/reference.hpp"

#include <glm/geometric.hpp>

#include <cmath>

namespace orrery::animation_test {
namespace {

std::vector<float> random_times(shapes::Random& random) {
    const bool even = random.below(2) == 0;
    std::vector<float> times(1 + random.below(40));
    float time = random.between(-0.2F, 0.4F);
    for (float& key : times) {
        key = time;
        const float gaps[] = {0, 1e-4F, 0.003F, 0.05F, 0.3F};
        time += even ? 1.0F / 30 : gaps[random.below(5)];
    }
    return times;
}

void add_random_keys(shapes::Random& random, Track& track) {
    const bool cubic = track.interpolation == Interpolation::cubic_spline;
    const bool constant = random.below(8) == 0;
    const std::size_t width = track.property == Property::rotation ? 4 : 3;
    glm::quat value = random.rotation();
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        if (!constant) {
            // Splines take small steps, to stay clear of zero, where a direction is ill defined.
            const float step = cubic || random.below(2) == 0 ? 0.1F : 10.0F;
            value = glm::normalize(value + random.rotation() * step);
        }
        const float floats[] = {value.x, value.y, value.z, value.w};
        for (std::size_t i = 0; i < (cubic ? 3 : 1) * width; ++i) {
            const bool is_tangent = cubic && i / width != 1;
            track.values.push_back(is_tangent ? random.between(-1, 1) : floats[i % width]);
        }
    }
}

glm::dvec4 element(const Track& track, std::size_t position) {
    const int width = track.property == Property::rotation ? 4 : 3;
    glm::dvec4 value(0);
    for (int i = 0; i < width; ++i) {
        value[i] = track.values[position * width + i];
    }
    return value;
}

glm::dvec4 true_slerp(const glm::dvec4& a, const glm::dvec4& b, double t) {
    const double cosine = glm::dot(a, b);
    const double angle = std::acos(std::min(std::abs(cosine), 1.0));
    const glm::dvec4 near = cosine < 0 ? -b : b;
    return angle < 1e-6 ? a + (near - a) * t
                        : a * std::sin((1 - t) * angle) + near * std::sin(t * angle);
}

glm::dvec4 unnormalized_value(const Track& track, double time) {
    const bool cubic = track.interpolation == Interpolation::cubic_spline;
    std::size_t key = 0;
    while (key + 1 < track.times.size() && track.times[key + 1] <= time) {
        ++key;
    }
    const glm::dvec4 a = element(track, cubic ? 3 * key + 1 : key);
    if (time < track.times[0] || key + 1 == track.times.size() ||
        track.interpolation == Interpolation::step) {
        return a;
    }
    const glm::dvec4 b = element(track, cubic ? 3 * key + 4 : key + 1);
    const double interval = double{track.times[key + 1]} - track.times[key];
    const double t = (time - track.times[key]) / interval;
    if (cubic) {
        return (2 * t * t * t - 3 * t * t + 1) * a +
               interval * (t * t * t - 2 * t * t + t) * element(track, 3 * key + 2) +
               (-2 * t * t * t + 3 * t * t) * b +
               interval * (t * t * t - t * t) * element(track, 3 * key + 3);
    }
    return track.property == Property::rotation
               ? true_slerp(glm::normalize(a), glm::normalize(b), t)
               : (1 - t) * a + t * b;
}

}  // namespace

std::vector<Track> random_tracks(shapes::Random& random, std::size_t joints) {
    // Some clips are regular, as exporters bake them, and some have a bit of everything.
    const std::vector<float> shared = random_times(random);
    const bool share_all = random.below(2) == 0;
    const bool all_linear = random.below(2) == 0;
    const bool skip_some = random.below(2) == 0;

    std::vector<Track> tracks;
    for (std::uint32_t joint = 0; joint < joints; ++joint) {
        for (const Property property :
             {Property::translation, Property::rotation, Property::scale}) {
            if (skip_some && random.below(3) == 0) {
                continue;
            }
            Track track{
                joint, property,
                all_linear ? Interpolation::linear : static_cast<Interpolation>(random.below(3)),
                share_all || random.below(2) == 0 ? shared : random_times(random)};
            add_random_keys(random, track);
            tracks.push_back(std::move(track));
            std::swap(tracks.back(), tracks[random.below(tracks.size())]);
        }
    }
    return tracks;
}

glm::dvec4 reference_value(const Track& track, double time) {
    const glm::dvec4 value = unnormalized_value(track, time);
    return track.property == Property::rotation ? glm::normalize(value) : value;
}

}  // namespace orrery::animation_test
