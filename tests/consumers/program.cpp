// Passes each kind of glm value into the libraries and back out. Whatever flags and GLM_FORCE_*
// macros this file is compiled with, the results must be those worked out on paper.
#include <orrery/animation.hpp>
#include <orrery/orrery.hpp>
#ifdef WITH_GLTF
#include <orrery/gltf.hpp>
#endif

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace {

int failures = 0;

void check(bool holds, const char* what) {
    if (!holds) {
        std::printf("wrong: %s\n", what);
        ++failures;
    }
}

/// By its bits: under -ffast-math a NaN may pass any comparison.
bool is_finite(double value) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    const volatile std::uint64_t exponent = bits >> 52 & 0x7FF;
    return exponent != 0x7FF;
}

template <class Vector>
void check_at(const Vector& place, double x, double y, double z, const char* what) {
    const double error = std::abs(place.x - x) + std::abs(place.y - y) + std::abs(place.z - z);
    check(is_finite(error) && error < 1e-4, what);
}

/// A quarter turn about y, which takes -z to -x. By field, since macros reorder the constructor.
template <class Quaternion = glm::quat>
Quaternion quarter_turn() {
    Quaternion turn;
    turn.x = turn.z = 0;
    turn.y = turn.w = static_cast<typename Quaternion::value_type>(std::sqrt(0.5));
    return turn;
}

bool is_quarter_turn(const glm::quat& turn) {
    return std::abs(turn.x) + std::abs(turn.z) < 1e-6F && std::abs(turn.y * turn.w - 0.5F) < 1e-6F;
}

/// Its muzzle is at (10, 1, -3), or at (7, 1, 0) once its turret has made a quarter turn.
struct Tank {
    orrery::Hierarchy scene{{.handler = [](const orrery::Refusal&) {}}};
    orrery::Node hull = scene.create({.translation = {10, 0, 0}});
    orrery::Node turret = scene.create(hull, {.translation = {0, 1, 0}});
    orrery::Node muzzle = scene.create(turret, {.translation = {0, 0, -3}});

    void check_turned(const char* what) {
        check_at(scene.world(muzzle)[3], 7, 1, 0, what);
        scene.update();
        check_at(scene.last_world(muzzle)[3], 7, 1, 0, what);
    }
};

void check_single_values() {
    check(orrery::Transform{}.rotation.w == 1 && orrery::Spin{}.tilt.w == 1 &&
              orrery::Orbit{}.tilt.w == 1,
          "the default rotations");
    Tank tank;
    tank.scene.set_rotation(tank.turret, quarter_turn());
    tank.check_turned("set_rotation");
    check(is_quarter_turn(tank.scene.local(tank.turret).rotation), "local");
    check(is_quarter_turn(tank.scene.world_rotation(tank.muzzle)), "world_rotation");
    check(is_quarter_turn(orrery::decompose(tank.scene.world(tank.muzzle)).rotation), "decompose");
    check_at(tank.scene.point_to_world(tank.turret, {0, 0, -3}), 7, 1, 0, "point_to_world");

    const volatile std::uint32_t nan_bits = 0x7FC00000;
    const std::uint32_t bits = nan_bits;
    glm::vec3 bad(0);
    std::memcpy(&bad.y, &bits, sizeof bits);
    check(tank.scene.set_translation(tank.hull, bad).error == orrery::Error::not_finite, "NaN");
    tank.check_turned("the scene after a NaN");
}

/// Two entries each, so that a wrong stride shows.
void check_batches() {
    struct Component {
        char tag;
        orrery::Transform local;
        glm::mat4 matrix;
        glm::dvec3 place;
        glm::dquat turn;
    };
    const orrery::Transform turned{.translation = {0, 1, 0}, .rotation = quarter_turn()};
    const orrery::Transform ahead{.translation = {0, 0, -3}};
    const std::array<Component, 2> components{
        {{'a', ahead, orrery::to_matrix(ahead), {0, 0, -3}, glm::identity<glm::dquat>()},
         {'b', turned, orrery::to_matrix(turned), {0, 1, 0}, quarter_turn<glm::dquat>()}}};

    const auto with_tank = [](const char* what, const auto& write) {
        Tank tank;
        write(tank.scene, std::array{tank.muzzle, tank.turret});
        tank.check_turned(what);
    };
    with_tank("batches of components", [&](orrery::Hierarchy& scene, const auto& nodes) {
        scene.set_translations(nodes, std::array{ahead.translation, turned.translation});
        scene.set_rotations(nodes, std::array{ahead.rotation, turned.rotation});
        scene.set_scales(nodes, std::array{ahead.scale, turned.scale});
    });
    with_tank("a batch of transforms", [&](orrery::Hierarchy& scene, const auto& nodes) {
        scene.set_locals(nodes, {components, &Component::local});
    });
    with_tank("a batch of matrices", [&](orrery::Hierarchy& scene, const auto& nodes) {
        scene.set_locals(nodes, {components, &Component::matrix});
    });
    with_tank("batches of doubles", [&](orrery::Hierarchy& scene, const auto& nodes) {
        scene.set_precise_translations(nodes, {components, &Component::place});
        scene.set_precise_rotations(nodes, {components, &Component::turn});
    });
    with_tank("world poses", [&](orrery::Hierarchy& scene, const auto& nodes) {
        scene.set_world_poses(nodes, std::array{glm::vec3(7, 1, 0), glm::vec3(10, 1, 0)},
                              std::array{turned.rotation, turned.rotation});
    });
    with_tank("commands", [&](orrery::Hierarchy& scene, const auto& nodes) {
        orrery::Commands commands;
        commands.set_local(nodes[1], turned);
        commands.apply(scene);
    });
    with_tank("orbits", [&](orrery::Hierarchy& scene, const auto& nodes) {
        orrery::Orbits orbits;
        check(bool(orbits.add(scene, nodes[1], {.spin = orrery::Spin{.tilt = turned.rotation}})),
              "add");
        orbits.apply(scene, 0);
    });
}

/// Enough nodes for the SIMD kernels and the threads.
void check_bulk_output() {
    Tank tank;
    std::vector<orrery::Node> shells(50'000);
    for (orrery::Node& shell : shells) {
        shell = tank.scene.create(tank.muzzle, {.translation = {0, 0, -1}});
    }
    tank.scene.set_rotation(tank.turret, quarter_turn());
    tank.scene.update();

    std::vector<glm::mat4> worlds(shells.size(), glm::mat4(0));
    tank.scene.write_worlds(shells, orrery::matrix_buffer(worlds),
                            {.view_projection = orrery::to_matrix({.scale = {2, 3, 4}})});
    check_at(worlds.front()[3], 12, 3, 0, "the first of write_worlds");
    check_at(worlds.back()[3], 12, 3, 0, "the last of write_worlds");
}

void check_animation() {
    const std::array<std::uint32_t, 2> parents{orrery::no_parent, 0};
    const std::array<orrery::Transform, 2> rest{
        {{.translation = {0, 1, 0}}, {.translation = {0, 0, -3}}}};
    orrery::Track turn{.joint = 0, .property = orrery::Property::rotation};
    turn.add_key(0, quarter_turn());
    const auto skeleton = orrery::Skeleton::create(parents, rest);
    const auto clip = orrery::Clip::create({&turn, 1});
    check(skeleton && clip, "a skeleton and a clip");
    if (skeleton && clip) {
        Tank tank;
        orrery::Rig rig(*skeleton);
        const orrery::Instance turret = rig.spawn(tank.scene, tank.hull);
        rig.play(tank.scene, turret, {.clip = *clip});
        rig.advance(tank.scene, 0);
        tank.muzzle = rig.joint(turret, 1);
        tank.check_turned("a rig");
    }
}

#ifdef WITH_GLTF
void check_gltf() {
    const auto load = [](std::string_view text) {
        return orrery::gltf::load_from_memory(std::as_bytes(std::span(text)), "turret");
    };
    check(!load(R"({"asset": )"), "a broken file is refused");
    const auto model = load(R"({"asset": {"version": "2.0"}, "nodes": [
        {"translation": [0, 1, 0], "rotation": [0, 0.70710678, 0, 0.70710678], "children": [1]},
        {"translation": [0, 0, -3]}]})");
    check(bool(model), "a good file is loaded");
    if (model) {
        Tank tank;
        tank.muzzle = model->instantiate(tank.scene, tank.hull).nodes[1];
        tank.check_turned("a model");
    }
}
#endif

}  // namespace

int main() {
    check_single_values();
    check_batches();
    check_bulk_output();
    check_animation();
#ifdef WITH_GLTF
    check_gltf();
#endif
    return failures == 0 ? 0 : 1;
}
