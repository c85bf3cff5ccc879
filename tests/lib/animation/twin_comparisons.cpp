// The comparisons of a `TwinTester`'s ordinary instances with their twins.
#include "lib/animation/twin_tester.hpp"
#include "support/compare.hpp"

#include <algorithm>
#include <cstring>

namespace orrery::animation_test {
namespace {

void expect_same(const glm::mat4& a, const glm::mat4& b, const char* what) {
    const test::Verdict verdict = test::same_bits(a, b);
    expect(bool(verdict), what + (": " + verdict.fault));
}

}  // namespace

void TwinTester::compare() {
    const test::Verdict sound = test::is_sound(game_.scene);
    expect(bool(sound), sound.fault);
    compare_palettes(std::nullopt);
    compare_palettes(fraction_);
    compare_palettes(fraction_, true);
    for (const Twins& twins : game_.twins) {
        compare_nodes(twins, fraction_);
        compare_curves(twins);
    }
}

void TwinTester::compare_curves(const Twins& twins) const {
    constexpr std::size_t count = RandomCharacter::curve_count;
    float values[2 * count];
    expect(write_curves(game_.rig, game_.scene, std::array{twins.ordinary, twins.other}, values));
    expect(std::equal(values, values + count, values + count), "the curves differ");
}

void TwinTester::compare_palettes(std::optional<float> fraction, bool previous) {
    test::Random& random = input_.random;
    const Skin& skin = character_.skins[random.below(character_.skins.size())];
    const bool rows = random.below(2) == 0, relative = !previous && random.below(4) == 0;
    const std::size_t stride = (rows ? 48 : 64) + (random.below(2) == 0 ? 0 : random.below(20));
    const std::size_t size = stride * skin.joint_count();

    std::vector<Instance> instances;
    std::vector<Node> spaces;
    for (const Twins& twins : game_.twins) {
        const Node space = game_.twins[random.below(game_.twins.size())].anchor;
        instances.insert(instances.end(), {twins.ordinary, twins.other});
        spaces.insert(spaces.end(), relative ? 2 : 0, game_.scene.alive(space) ? space : Node{});
    }
    std::vector<std::byte> bytes(size * instances.size(), std::byte{0x5A});
    expect(game_.rig.write_palettes(
        game_.scene, skin, instances,
        {.bytes = bytes,
         .stride = stride,
         .format = rows ? MatrixFormat::rows_3x4 : MatrixFormat::columns_4x4},
        {fraction, spaces, previous}));
    for (std::size_t i = 0; i < instances.size(); i += 2) {
        expect(std::memcmp(&bytes[i * size], &bytes[(i + 1) * size], size) == 0,
               std::string("the palettes differ") + (fraction ? " between ticks" : "") +
                   (relative ? " in a node's space" : "") + (previous ? " in the last frame" : "") +
                   ", for pair " + std::to_string(i / 2));
    }
}

void TwinTester::compare_nodes(const Twins& twins, float fraction) {
    const auto& [scene, rig, solver, all, clutter] = game_;
    expect(rig.time(twins.ordinary) == rig.time(twins.other) &&
               rig.finished(twins.ordinary) == rig.finished(twins.other),
           "the clocks differ");
    const std::size_t joint = input_.random.below(character_.skeleton.joint_count());
    const glm::mat4 world = scene.world(rig.joint(twins.ordinary, joint));
    expect_same(rig.joint_world(scene, twins.ordinary, joint), world, "an ordinary joint_world");
    expect_same(rig.joint_world(scene, twins.other, joint), world, "a twin's joint_world");
    for (const auto& [first, second] : twins.swords) {
        expect_same(scene.world(second), scene.world(first), "a sword");
        expect_same(scene.interpolated_world(second, fraction),
                    scene.interpolated_world(first, fraction), "a sword between ticks");
    }
}

}  // namespace orrery::animation_test
