// Saving a `TwinTester`'s game and loading it again.
#include "lib/animation/twin_tester.hpp"
#include "support/hash.hpp"

#include <stdexcept>

namespace orrery::animation_test {

void TwinTester::reload() {
    const auto scene = save(game_.scene);
    const auto rig = save(game_.rig, game_.scene, character_.clips);
    const auto solver = save(game_.solver, game_.scene);
    for (const Status status :
         {load(game_.scene, *scene), load(game_.rig, game_.scene, *rig, character_.clips),
          load(game_.solver, game_.scene, *solver)}) {
        if (!status) {
            throw std::logic_error(status.message());
        }
    }
    if (*save(game_.scene) != *scene || *save(game_.rig, game_.scene, character_.clips) != *rig) {
        throw std::logic_error("a loaded game saves to other bytes");
    }
}

std::uint64_t TwinTester::fingerprint() const {
    test::Hash hash;
    const auto add_all = [&](const auto& values) {
        for (const auto& value : values) {
            hash.add(value);
        }
    };
    add_all(*save(game_.scene));
    add_all(*save(game_.rig, game_.scene, character_.clips));
    for (const PlaybackEvent& event : report_.events()) {
        add_all(std::array{event.time, event.offset, double{event.weight}});
    }
    const Skin& skin = character_.skins[0];
    std::vector<glm::mat4> palette(skin.joint_count());
    std::array<float, RandomCharacter::curve_count> curves{};
    for (const Twins& twins : game_.twins) {
        for (const std::optional<float> fraction : {std::optional<float>(), std::optional(0.3F)}) {
            game_.rig.write_palettes(game_.scene, skin, {&twins.other, 1}, matrix_buffer(palette),
                                     {fraction});
            add_all(palette);
        }
        write_curves(game_.rig, game_.scene, {&twins.other, 1}, curves);
        add_all(curves);
        hash.add(twins.other);
    }
    return hash.value();
}

}  // namespace orrery::animation_test
