// A refused call changes nothing and says why.
#include "lib/hierarchy/scene_fixture.hpp"

#include <array>
#include <cfenv>
#include <cstdio>
#include <functional>
#include <set>
#include <string>
#include <type_traits>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace orrery::test {
namespace {

template <class Argument>
struct Edit {
    std::string name;
    std::function<Status(const Argument&)> make;
};

/// parent > node, both up to date.
struct RefusalFixture : SceneFixture {
    Node parent = scene.create(at(1));
    Node node = scene.create(parent, at(1));
    glm::vec3 step{1, 2, 3};

    /// Each edit must refuse `argument`, under its own name, and leave no trace.
    template <class Argument>
    void expect_all(const std::vector<Edit<Argument>>& edits, const Argument& argument, Error error,
                    Node culprit) {
        scene.update();
        const std::uint64_t before = fingerprint(scene);
        for (const Edit<Argument>& edit : edits) {
            INFO(edit.name);
            const Status status = edit.make(argument);
            CHECK(edit.name == (refusals.empty() ? "" : refusals.back().call));
            CHECK(refused(status, error, culprit));
            CHECK(scene.update().nodes_updated == 0);
            CHECK(fingerprint(scene) == before);
        }
    }

    std::span<const Node> batch() const { return {&node, 1}; }
};

TEST_CASE_METHOD(RefusalFixture, "every edit refuses a dead, null or made-up handle") {
    const Node bad = std::array{dead_node(), Node{}, Node::from_bits(~0ULL),
                                Node::from_bits(0x1'0000'4000)}[GENERATE(0, 1, 2, 3)];
    const Transform local = at(2);
    expect_all<Node>(
        {{"destroy", [&](Node n) { return scene.destroy(n); }},
         {"set_parent", [&](Node n) { return scene.set_parent(n, parent); }},
         {"set_user_value", [&](Node n) { return scene.set_user_value(n, 1); }},
         {"set_inherit", [&](Node n) { return scene.set_inherit(n, {.scale = false}); }},
         {"set_precise", [&](Node n) { return scene.set_precise(n, true); }},
         {"set_translation", [&](Node n) { return scene.set_translation(n, step); }},
         {"set_rotation", [&](Node n) { return scene.set_rotation(n, rx(9)); }},
         {"set_scale", [&](Node n) { return scene.set_scale(n, step); }},
         {"set_local", [&](Node n) { return scene.set_local(n, local); }},
         {"set_local", [&](Node n) { return scene.set_local(n, shear_matrix()); }},
         {"set_precise_translation",
          [&](Node n) { return scene.set_precise_translation(n, step); }},
         {"set_precise_rotation", [&](Node n) { return scene.set_precise_rotation(n, rx(9)); }},
         {"set_scales",
          [&](Node n) {
              return scene.set_scales({&n, 1}, {&step, 1});
          }},
         {"set_world", [&](Node n) { return scene.set_world(n, identity_matrix); }},
         {"set_world_position", [&](Node n) { return scene.set_world_position(n, step); }},
         {"set_world_rotation", [&](Node n) { return scene.set_world_rotation(n, rx(9)); }},
         {"set_world_poses",
          [&](Node n) {
              return scene.set_world_poses({&n, 1}, {&step, 1}, {&no_turn, 1});
          }},
         {"translate", [&](Node n) { return scene.translate(n, step); }},
         {"rotate", [&](Node n) { return scene.rotate(n, rx(9)); }},
         {"rotate", [&](Node n) { return scene.rotate(n, 1, step); }},
         {"rotate_about", [&](Node n) { return scene.rotate_about(n, step, rx(9)); }},
         {"look_at", [&](Node n) { return scene.look_at(n, step); }},
         {"set_precise_world_position",
          [&](Node n) { return scene.set_precise_world_position(n, glm::dvec3(step)); }},
         {"teleport", [&](Node n) { return scene.teleport(n); }}},
        bad, Error::dead_handle, bad);
}

TEST_CASE_METHOD(RefusalFixture, "every edit refuses a vector that is not finite") {
    using Vector = const glm::vec3&;
    glm::vec3 bad = step;
    const int axis = GENERATE(0, 1, 2);
    bad[axis] = GENERATE(as<float>(), not_a_number, infinity, -infinity);
    expect_all<glm::vec3>(
        {{"set_translation", [&](Vector v) { return scene.set_translation(node, v); }},
         {"set_scale", [&](Vector v) { return scene.set_scale(node, v); }},
         {"set_local", [&](Vector v) { return scene.set_local(node, {.translation = v}); }},
         {"set_local",
          [&](Vector v) { return scene.set_local(node, {.translation = step, .scale = v}); }},
         {"set_precise_translation",
          [&](Vector v) { return scene.set_precise_translation(node, v); }},
         {"set_translations",
          [&](Vector v) {
              return scene.set_translations(batch(), {&v, 1});
          }},
         {"set_world_position", [&](Vector v) { return scene.set_world_position(node, v); }},
         {"set_world_poses",
          [&](Vector v) {
              return scene.set_world_poses(batch(), {&v, 1}, {&no_turn, 1});
          }},
         {"translate", [&](Vector v) { return scene.translate(node, v); }},
         {"rotate", [&](Vector v) { return scene.rotate(node, 1, v); }},
         {"rotate", [&](Vector v) { return scene.rotate(node, v[axis], step); }},
         {"rotate_about", [&](Vector v) { return scene.rotate_about(node, v, rx(9)); }},
         {"look_at", [&](Vector v) { return scene.look_at(node, v); }},
         {"look_at", [&](Vector v) { return scene.look_at(node, step, v); }},
         {"set_precise_world_position",
          [&](Vector v) { return scene.set_precise_world_position(node, glm::dvec3(v)); }}},
        bad, Error::not_finite, node);
    CHECK(refused(scene.set_origin(glm::dvec3(bad)), Error::not_finite));
    CHECK(refused(scene.create({.translation = bad}), Error::not_finite));
    CHECK(stands_at(node, {2, 0, 0}));
}

TEST_CASE_METHOD(RefusalFixture, "every edit refuses a rotation that is zero or not finite") {
    using Turn = const glm::quat&;
    const float w = GENERATE(as<float>(), 0.0F, not_a_number, infinity);
    const Error error = w == 0 ? Error::zero_quaternion : Error::not_finite;
    expect_all<glm::quat>(
        {{"set_rotation", [&](Turn q) { return scene.set_rotation(node, q); }},
         {"set_local",
          [&](Turn q) {
              return scene.set_local(node, {step, q});
          }},
         {"set_precise_rotation", [&](Turn q) { return scene.set_precise_rotation(node, q); }},
         {"set_rotations",
          [&](Turn q) {
              return scene.set_rotations(batch(), {&q, 1});
          }},
         {"set_world_rotation", [&](Turn q) { return scene.set_world_rotation(node, q); }},
         {"set_world_poses",
          [&](Turn q) {
              return scene.set_world_poses(batch(), {&step, 1}, {&q, 1});
          }},
         {"rotate", [&](Turn q) { return scene.rotate(node, q); }},
         {"rotate_about", [&](Turn q) { return scene.rotate_about(node, step, q); }}},
        xyzw(0, 0, 0, w), error, node);
    CHECK(refused(scene.create({.rotation = xyzw(0, 0, 0, w)}), error));
}

TEST_CASE_METHOD(RefusalFixture, "every edit refuses a matrix that is not affine or not finite") {
    using Matrix = const glm::mat4&;
    const int column = GENERATE(0, 1, 2, 3);
    const bool finite = GENERATE(true, false);
    glm::mat4 bad = shear_matrix();
    bad[column][finite ? 3 : 1] = finite ? 0.5F : not_a_number;
    expect_all<glm::mat4>(
        {{"set_local", [&](Matrix m) { return scene.set_local(node, m); }},
         {"set_locals",
          [&](Matrix m) { return scene.set_locals(batch(), Strided<glm::mat4>(&m, 1)); }},
         {"set_world", [&](Matrix m) { return scene.set_world(node, m); }}},
        bad, finite ? Error::not_affine : Error::not_finite, node);
}

TEST_CASE_METHOD(RefusalFixture, "a direction of no length is refused") {
    using Vector = const glm::vec3&;
    expect_all<glm::vec3>(
        {{"rotate", [&](Vector v) { return scene.rotate(node, 1, v); }},
         {"look_at", [&](Vector v) { return scene.look_at(node, scene.world_position(node) + v); }},
         {"look_at", [&](Vector v) { return scene.look_at(node, step, v); }}},
        glm::vec3(0), Error::zero_direction, node);
}

TEST_CASE_METHOD(RefusalFixture, "no world can be set under a flattened parent") {
    // Turned, the parent's determinant is 0 only before rounding.
    scene.set_local(parent, {.rotation = GENERATE(false, true) ? rx(33) * rz(21) : no_turn,
                             .scale = {1, 0, 1}});
    const Node outsider = scene.create(at(0, 5));
    const glm::vec3 place(0, 5, 0);
    const std::uint64_t before = fingerprint(scene);
    CHECK(refused(scene.set_parent(outsider, parent, Keep::world), Error::singular_parent));
    CHECK(refused(scene.set_parent(outsider, node, Keep::world), Error::singular_parent));
    CHECK(refused(scene.set_world(node, to_matrix(at(0, 5))), Error::singular_parent));
    CHECK(refused(scene.set_world_position(node, place), Error::singular_parent));
    CHECK(
        refused(scene.set_precise_world_position(node, glm::dvec3(place)), Error::singular_parent));
    CHECK(refused(scene.translate(node, place, Space::world), Error::singular_parent));
    CHECK(refused(scene.rotate_about(node, place, rx(9)), Error::singular_parent));
    CHECK(fingerprint(scene) == before);

    CHECK_FALSE(scene.point_to_local(parent, place));
    CHECK_FALSE(scene.direction_to_local(parent, place));
    CHECK_FALSE(scene.normal_to_local(parent, place));
    CHECK_FALSE(scene.relative(outsider, parent));

    CHECK(scene.translate(node, place, Space::parent));
    CHECK(scene.set_world_rotation(node, rx(9)));
    CHECK(scene.set_parent(outsider, parent, Keep::local));
}

TEST_CASE_METHOD(RefusalFixture, "a local that would overflow is refused") {
    scene.set_scale(parent, glm::vec3(1e-10F));
    scene.set_translation(node, {3e38F, 0, 0});
    const Node huge = scene.create(scaled(1e35F, 1, 1));
    const std::uint64_t before = fingerprint(scene);
    CHECK(refused(scene.set_world_position(node, {1e35F, 0, 0}), Error::not_finite));
    CHECK(refused(scene.translate(node, {3e38F, 0, 0}), Error::not_finite));
    CHECK(refused(scene.set_parent(huge, parent, Keep::world), Error::not_finite));
    CHECK(fingerprint(scene) == before);
}

TEST_CASE_METHOD(RefusalFixture,
                 "what is made under a failed create is refused too, and is no root") {
    const Node failed = scene.create(at(not_a_number));
    CHECK(refused(failed, Error::not_finite));
    CHECK_FALSE(failed);
    CHECK(refused(scene.create(failed), Error::dead_handle));
    CHECK(refused(scene.clone(node, failed), Error::dead_handle));
    CHECK(refused(scene.clone(failed, {}), Error::dead_handle));
    CHECK(refused(scene.set_parent(node, failed), Error::dead_handle, failed));
    CHECK(listed(scene.roots()) == std::vector{parent});
    CHECK(scene.size() == 2);
}

TEST_CASE_METHOD(RefusalFixture, "only a fault in an entry of an array has an index") {
    const glm::vec3 bad(not_a_number);
    CHECK(scene.set_scale(node, bad).index == no_index);
    CHECK(scene.set_scales(batch(), {&bad, 1}).index == 0);
    CHECK(scene.set_scale(node, step).index == no_index);
}

#if defined(__GLIBC__) && defined(__x86_64__)
TEST_CASE_METHOD(RefusalFixture,
                 "a host that traps invalid arithmetic gets a refusal, not a signal") {
    const std::vector<Node> nodes(100, node);
    const std::vector turns(nodes.size(), xyzw(not_a_number, infinity, 0, 1));
    const std::vector steps(nodes.size(), glm::vec3(infinity, not_a_number, 0));
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_INVALID);
    const std::array statuses{scene.set_rotation(node, turns[0]), scene.set_rotations(nodes, turns),
                              scene.set_scale(node, steps[0]), scene.set_scales(nodes, steps),
                              scene.look_at(node, steps[0])};
    fedisableexcept(FE_INVALID);
    for (const Status& status : statuses) {
        CHECK(status.error == Error::not_finite);
    }
}
#endif

/// Whether each of `calls` takes the first type, and none takes any of the others.
template <class Right, class... Wrong, class... Calls>
constexpr bool take_only(Calls... /*calls*/) {
    constexpr auto takes_a_wrong_one = []<class Call>(Call) {
        return (std::is_invocable_v<Call, Hierarchy&, Wrong> || ...);
    };
    return ((std::is_invocable_v<Calls, Hierarchy&, Right> && !takes_a_wrong_one(Calls())) && ...);
}

#define WITH_V(...) [](Hierarchy& h, auto v) -> decltype(h.__VA_ARGS__) { return h.__VA_ARGS__; }

TEST_CASE("a value that glm would silently turn into another does not compile") {
    static_assert(take_only<glm::vec3, glm::dvec3>(
        WITH_V(set_translation({}, v)), WITH_V(set_world_position({}, v)), WITH_V(translate({}, v)),
        WITH_V(point_to_local({}, v)), WITH_V(look_at({}, v)),
        WITH_V(rotate_about({}, v, no_turn))));
    static_assert(take_only<glm::quat, glm::dquat, glm::vec3, glm::dvec3>(
        WITH_V(set_rotation({}, v)), WITH_V(set_world_rotation({}, v)), WITH_V(rotate({}, v)),
        WITH_V(rotate_about({}, {1, 2, 3}, v))));
    static_assert(take_only<glm::dvec3, glm::vec3>(WITH_V(set_origin(v)),
                                                   WITH_V(set_precise_world_position({}, v))));
    static_assert(take_only<glm::dquat, glm::dvec3>(WITH_V(set_precise_rotation({}, v))));
    static_assert(take_only<glm::mat4, glm::dmat4>(WITH_V(set_world({}, v))));
    SUCCEED();
}

#undef WITH_V

TEST_CASE_METHOD(RefusalFixture, "a read through a dead handle gives identity, null or zero") {
    scene.set_user_value(node, 5);
    scene.set_scale(node, {-1, 2, 3});
    scene.create(node);
    scene.end_tick();
    scene.update();
    scene.destroy(node);
    scene.create(scene.create(parent, {step, rx(9), -step}));
    scene.set_origin({5, 5, 5});
    const Node dead = GENERATE(true, false) ? node : Node{};

    CHECK(scene.parent(dead) == Node{});
    CHECK(scene.depth(dead) == 0);
    CHECK(scene.user_value(dead) == 0);
    CHECK(scene.inherit(dead) == Inherit{});
    CHECK_FALSE(scene.precise(dead));
    CHECK((scene.children(dead).empty() && scene.ancestors(dead).empty() &&
           scene.descendants(dead).empty()));
    CHECK(scene.local(dead) == Transform{});
    for (const glm::mat4& matrix : {scene.local_matrix(dead), scene.world(dead),
                                    scene.last_world(dead), scene.interpolated_world(dead, 0.5F)}) {
        CHECK(close_to(matrix, identity_matrix, 0));
    }
    CHECK(scene.precise_translation(dead) == glm::dvec3(0));
    CHECK(scene.precise_world_position(dead) == glm::dvec3(0));
    CHECK(same_turn(scene.precise_rotation(dead), no_turn, 0));
    CHECK(same_turn(scene.world_rotation(dead), no_turn, 0));
    CHECK_FALSE(scene.mirrored(dead));
    CHECK(scene.point_to_world(dead, step) == step);
    CHECK(scene.point_to_local(dead, step) == step);
}

TEST_CASE("each error has words of its own") {
    std::set<std::string> texts;
    const int count = static_cast<int>(Error::lost_position) + 1;
    for (int i = 0; i < count; ++i) {
        const Status status{static_cast<Error>(i)};
        CHECK(bool(status) == (i == 0));
        texts.insert(status.message());
    }
    CHECK(texts.size() == count);
    CHECK(texts.count("") == 0);
}

#if __has_include(<unistd.h>)

TEST_CASE("the default handler names the call and the cause, and falls ever more silent") {
    std::FILE* log = std::tmpfile();
    REQUIRE(log != nullptr);
    const int saved = dup(STDERR_FILENO);
    dup2(fileno(log), STDERR_FILENO);
    Hierarchy scene;
    const Node node = scene.create();
    for (int refusal = 0; refusal < 1000; ++refusal) {
        scene.set_parent(node, node);
    }
    dup2(saved, STDERR_FILENO);
    close(saved);

    std::rewind(log);
    std::vector<std::string> lines;
    for (std::array<char, 256> line{}; std::fgets(line.data(), line.size(), log) != nullptr;) {
        lines.emplace_back(line.data());
    }
    std::fclose(log);
    // The first eight, then the 16th, 32nd, 64th, 128th, 256th and 512th.
    REQUIRE(lines.size() == 14);
    CHECK(lines[0].starts_with("orrery: set_parent refused for node 0: cycle"));
}

#endif

}  // namespace
}  // namespace orrery::test
