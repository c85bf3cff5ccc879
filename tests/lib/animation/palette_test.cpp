// Skin palettes.
#include "lib/animation/rig_fixture.hpp"
#include "shapes/random.hpp"

#include <numeric>

namespace orrery::animation_test {
namespace {

Skin skin_of(const std::vector<std::uint32_t>& joints, const std::vector<glm::mat4>& binds = {}) {
    return built(Skin::create(joints, binds));
}

/// The translations of the hero's palette.
std::vector<glm::vec3> palette_places(const RigFixture& fixture, const Skin& skin,
                                      const PaletteView& view = {}) {
    std::vector<glm::mat4> palette(skin.joint_count());
    REQUIRE(fixture.rig.write_palettes(fixture.scene, skin, {&fixture.hero, 1},
                                       matrix_buffer(palette), view));
    std::vector<glm::vec3> places;
    places.reserve(palette.size());
    for (const glm::mat4& matrix : palette) {
        places.emplace_back(matrix[3]);
    }
    return places;
}

Transform placed(float x, float y, float z) { return {.translation = {x, y, z}}; }

using Places = std::vector<glm::vec3>;

/// Reads a matrix of either format.
bool holds_matrix(const float* floats, MatrixFormat format, const glm::dmat4& want) {
    const bool rows = format == MatrixFormat::rows_3x4;
    for (int i = 0; i < (rows ? 12 : 16); ++i) {
        if (!(std::abs(floats[i] - (rows ? want[i % 4][i / 4] : want[i / 4][i % 4])) < 1e-5)) {
            return false;
        }
    }
    return true;
}

}  // namespace

TEST_CASE("a palette follows its skin's order, through nodes that are not in the skin") {
    const RigFixture fixture(skeleton_of({no_parent, 0, 1, 2}, {placed(0, 0, 5), placed(1, 0, 0),
                                                                placed(0, 2, 0), placed(0, 0, 3)}));
    CHECK(palette_places(fixture, skin_of({3, 1})) == Places{{1, 2, 8}, {1, 0, 5}});
}

TEST_CASE("the common root of a skin need not be one of its joints") {
    const RigFixture fixture(
        skeleton_of({no_parent, 0, 0}, {placed(0, 1, 0), placed(1, 0, 0), placed(-1, 0, 0)}));
    CHECK(palette_places(fixture, skin_of({1, 2})) == Places{{1, 1, 0}, {-1, 1, 0}});
}

TEST_CASE("a mesh's node counts only in a palette that is relative to it") {
    const RigFixture fixture(skeleton_of({no_parent, 0, no_parent},
                                         {placed(1, 0, 0), placed(0, 1, 0), placed(0, 0, 2)}));
    const Node mesh = fixture.joint(1);
    CHECK(palette_places(fixture, skin_of({2})) == Places{{0, 0, 2}});
    CHECK(palette_places(fixture, skin_of({2}), {.relative_to = {&mesh, 1}}) ==
          Places{{-1, -1, 2}});
}

TEST_CASE("absent inverse binds are identity, and spare ones are ignored") {
    const RigFixture fixture(chain_of(2, placed(0, 2, 0)));
    CHECK(palette_places(fixture, skin_of({0})) == Places{{0, 2, 0}});
    const std::vector binds{to_matrix(placed(1, 0, 0)), to_matrix(placed(2, 0, 0)), glm::mat4(0)};
    CHECK(palette_places(fixture, skin_of({0, 1}, binds)) == Places{{1, 2, 0}, {2, 4, 0}});
}

TEST_CASE("a cloned character has a palette of its own") {
    RigFixture fixture(chain_of(1));
    const Node copy = fixture.scene.clone(fixture.joint(), {});
    REQUIRE(fixture.scene.set_translation(copy, {10, 0, 0}));
    CHECK(palette_places(fixture, skin_of({0})) == Places{{0, 0, 0}});
    fixture.hero = fixture.rig.adopt(fixture.scene, {&copy, 1});
    CHECK(palette_places(fixture, skin_of({0})) == Places{{10, 0, 0}});
}

TEST_CASE("a skin may have more than 256 joints") {
    const RigFixture fixture(chain_of(260, placed(1, 0, 0)));
    std::vector<std::uint32_t> joints(260);
    std::iota(joints.begin(), joints.end(), 0);
    CHECK(palette_places(fixture, skin_of(joints))[259].x == 260);
}

TEST_CASE("a palette relative to its rig is precise far from the origin") {
    RigFixture fixture(skeleton_of({no_parent, 0}, {placed(100'000, 0, 0), placed(0.001F, 0, 0)}));
    fixture.scene.update();
    const Node root = fixture.joint();
    CHECK(palette_places(fixture, skin_of({1}), {.relative_to = {&root, 1}})[0].x == Approx(0.001));
}

TEST_CASE("a palette between two ticks blends locals and then composes") {
    RigFixture fixture(skeleton_of({no_parent, 0}, {{}, placed(10, 0, 0)}));
    REQUIRE(fixture.scene.end_tick());
    fixture.play({.clip = clip_of({turned(0, 90)})});
    fixture.advance(0);
    REQUIRE(fixture.scene.end_tick());
    fixture.scene.interpolate(0.5F);
    const glm::vec3 place = palette_places(fixture, skin_of({1}), {.fraction = 0.5F})[0];
    CHECK(glm::length(place - glm::vec3(7.071068F, 7.071068F, 0)) < 1e-4F);
}

TEST_CASE("a root that is teleported as its loop wraps is not smoothed back") {
    RigFixture fixture(chain_of(2, placed(1, 0, 0)));
    fixture.play({.clip = clip_of({slide(0, {0, 1}, {0, 10})})});
    fixture.advance(0.875);
    REQUIRE(fixture.scene.end_tick());
    fixture.advance(0.125);
    REQUIRE(fixture.scene.teleport(fixture.joint()));
    REQUIRE(fixture.scene.end_tick());
    fixture.scene.interpolate(0.5F);
    CHECK(palette_places(fixture, skin_of({0, 1}), {.fraction = 0.5F}) ==
          Places{{0, 0, 0}, {1, 0, 0}});
}

TEST_CASE("the palettes of a crowd are worlds times inverse binds, with the gaps left alone") {
    const MatrixFormat format = GENERATE(MatrixFormat::rows_3x4, MatrixFormat::columns_4x4);
    const bool relative = GENERATE(false, true);
    constexpr std::size_t floats = 17;
    shapes::Random random(8);
    RigFixture fixture(chain_of(4, random.transform()));
    std::vector<std::uint32_t> joints;
    std::vector<glm::mat4> binds;
    for (int entry = 0; entry < 150; ++entry) {
        joints.push_back(random.below(4));
        binds.push_back(to_matrix(random.transform()));
    }
    std::vector<Instance> instances;
    std::vector<Node> spaces;
    for (int i = 0; i < 70; ++i) {
        instances.push_back(
            fixture.rig.spawn(fixture.scene, fixture.scene.create(random.transform())));
        spaces.push_back(relative && i % 3 != 0 ? fixture.scene.create(random.transform())
                                                : Node{});
    }
    fixture.scene.update();

    std::vector<float> out(instances.size() * joints.size() * floats, 99);
    REQUIRE(fixture.rig.write_palettes(
        fixture.scene, skin_of(joints, binds), instances,
        {std::as_writable_bytes(std::span(out)), floats * sizeof(float), format},
        {.relative_to = std::span(spaces).first(relative ? spaces.size() : 0)}));
    std::size_t wrong = 0;
    for (std::size_t place = 0; place < out.size() / floats; ++place) {
        const std::size_t i = place / joints.size();
        const std::size_t entry = place % joints.size();
        const glm::dmat4 space = spaces[i] ? fixture.scene.world(spaces[i]) : glm::mat4(1);
        const glm::dmat4 world =
            fixture.scene.world(fixture.rig.joint(instances[i], joints[entry]));
        const float* got = &out[place * floats];
        const bool right =
            holds_matrix(got, format, glm::inverse(space) * world * glm::dmat4(binds[entry])) &&
            got[format == MatrixFormat::rows_3x4 ? 12 : 16] == 99;
        wrong += right ? 0 : 1;
    }
    CHECK(wrong == 0);
}

TEST_CASE("a refused call for palettes writes nothing") {
    RigFixture fixture(chain_of(2));
    const Skin skin = skin_of({0, 1});
    std::vector<std::byte> bytes(4 * sizeof(glm::mat4), std::byte{7});
    const std::vector two(2, fixture.hero);
    const auto write = [&](std::span<const Instance> instances, const MatrixBuffer& out,
                           const PaletteView& view = {}) {
        return fixture.rig.write_palettes(fixture.scene, skin, instances, out, view);
    };
    const auto relative_to = [&](const std::vector<Node>& nodes) {
        return write(two, {bytes}, {.relative_to = nodes});
    };
    const Node flat = fixture.scene.create({.scale = {1, 0, 1}});

    CHECK(write(two, {std::span(bytes).subspan(1)}).error == Error::size_mismatch);
    CHECK(write(two, {bytes, SIZE_MAX}).error == Error::size_mismatch);
    CHECK(write(two, {bytes, 48}).error == Error::invalid_argument);
    CHECK(write(std::vector{fixture.hero, Instance{}}, {bytes}).index == 1);
    CHECK(relative_to({Node{}}).error == Error::size_mismatch);
    CHECK(relative_to({Node{}, fixture.joint(9)}).error == Error::dead_handle);
    CHECK(relative_to({Node{}, flat}).error == Error::singular_parent);
    CHECK(relative_to({Node{}, flat}).index == 1);
    CHECK(fixture.rig.write_palettes(fixture.scene, skin_of({2}), two, {bytes}).error ==
          Error::invalid_argument);
    CHECK(fixture.refusals.size() == 9);
    CHECK(bytes == std::vector(bytes.size(), std::byte{7}));
    CHECK(write({}, {}));
}

}  // namespace orrery::animation_test
