#include "scenes/crowd/fireworks.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace demo {

void add_fireworks(const Stir& stir, float age, std::vector<Block>& sparks) {
    constexpr std::array colours{rgb(0xFFE14D), rgb(0xFFFFFF), rgb(0xFF9A2B), rgb(0xFF4B8B),
                                 rgb(0x3DE0FF)};
    const bool bang = stir.kind == Stir::Kind::scatter;
    const float flight = bang ? 1.5F : 1.9F;
    Random random(2);
    for (int spark = 0; spark < 260; ++spark) {
        const float since_first = age - (bang ? 0 : random.between(0, flight));
        const float seconds = bang ? age : std::fmod(since_first, flight);
        const float angle = random.angle(), spread = random.between(0.1F, bang ? 6 : 1.1F),
                    rise = random.between(bang ? 2 : 7, 9.5F);
        const float size =
            random.between(0.08F, bang ? 0.3F : 0.16F) * std::min(3 * (1 - seconds / flight), 1.0F);
        const Colour colour = random.pick(colours);
        const float height = 0.5F + (rise - 4.9F * seconds) * seconds;
        if (seconds >= 0 && size > 0 && height > 0 && age - seconds + flight < stir.seconds()) {
            sparks.push_back(
                {on_ground(
                     stir.place + spread * seconds * glm::vec2(std::cos(angle), std::sin(angle)),
                     height),
                 glm::vec3(size), colour});
        }
    }
    if (!bang) {
        sparks.push_back({on_ground(stir.place, 0.3F), {0.4F, 0.6F, 0.4F}, rgb(0xD8402F)});
    }
}

}  // namespace demo
