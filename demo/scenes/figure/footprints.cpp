#include "scenes/figure/footprints.hpp"

#include "framework/angles.hpp"
#include "scenes/figure/terrain.hpp"

#include <cmath>

namespace demo {

void Footprints::add(body::Joint foot, const glm::mat4& world) {
    const glm::vec2 place = place_of(glm::vec3(world * glm::vec4(0, -body::ankle_height, 0, 1)));
    const glm::vec3 back = glm::inverse(ground_tilt(place)) * glm::vec3(world[2]);
    marks_.push_back({foot, place, std::atan2(back.x, back.z)});
}

void Footprints::age(float seconds) {
    for (Mark& mark : marks_) {
        mark.age += seconds;
    }
    while (!marks_.empty() && marks_.front().age > lifetime) {
        marks_.pop_front();
    }
}

void Footprints::draw(Canvas& canvas) const {
    constexpr float ripple_seconds = 0.45F;
    for (const Mark& mark : marks_) {
        // Heel and sole each lie on their own bit of ground, or a hummock would bury one of them.
        const auto world_of = [&](float ahead, float height, const glm::vec3& size) {
            const glm::quat heading = about_y(mark.heading);
            const glm::vec2 place = mark.place + place_of(heading * glm::vec3(0, 0, -ahead));
            return orrery::to_matrix({ground_point(place) + glm::vec3(0, height, 0),
                                      ground_tilt(place) * heading, size});
        };
        const float left = 1 - glm::smoothstep(0.8F * lifetime, lifetime, mark.age);
        const Colour colour = mark.foot == body::left_foot ? rgb(0x9A6A42) : rgb(0x7E5A44);
        canvas.add_solid(world_of(0.095F, 0, glm::vec3(0.15F, 0.012F, 0.15F) * left), colour);
        canvas.add_solid(world_of(-0.045F, 0, glm::vec3(0.13F, 0.012F, 0.075F) * left), colour);
        if (const float spread = mark.age / ripple_seconds; spread < 1) {
            canvas.add_ring(world_of(0.045F, 0.03F, glm::vec3(0.17F + 0.2F * std::sqrt(spread))),
                            to_colour(glm::vec3(1), 1 - spread));
        }
    }
}

}  // namespace demo
