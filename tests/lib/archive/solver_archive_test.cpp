// Saving and loading what an `IkSolver` has turned.
#include "lib/archive/sample_files.hpp"
#include "lib/hierarchy/scene_fixture.hpp"

#include <orrery/archive.hpp>
#include <orrery/ik.hpp>

namespace orrery::test {
namespace {

struct Watcher {
    /// Aims at a point to the left, by 30 degrees at most, and gives the degrees of the turn.
    float aim(float weight) {
        const AimGoal goal{
            .node = head, .target = {-9, 0, 0}, .weight = weight, .max_angle = glm::radians(30.0F)};
        REQUIRE(solver.aim(scene, {&goal, 1}));
        return glm::degrees(2 * std::asin(scene.local(head).rotation.y));
    }

    Hierarchy scene{{.handler = [](const Refusal&) {}}};
    Node head = scene.create();
    IkSolver solver;
};

/// `node` was turned half round from no turn at all.
ArchiveBody half_turn_of(Node node) {
    return ArchiveBody().u64({node.bits()}).f64({0, 0, 0, 1}).f32({0, 1, 0, 0});
}

TEST_CASE_METHOD(Watcher, "turns do not pile up across saves") {
    for (int round = 0; round < 3; ++round) {
        CHECK(std::abs(aim(1) - 30) < 1e-4);
        const Bytes saved_scene = *save(scene), saved_solver = *save(solver, scene);
        solver = IkSolver();
        REQUIRE(load(scene, saved_scene));
        REQUIRE(load(solver, scene, saved_solver));
    }
    CHECK(aim(0) == 0);
}

TEST_CASE_METHOD(Watcher, "the version 1 sample of a solver loads for good") {
    const Bytes sample = read_sample("solver.bin");
    CHECK(sample == half_turn_of(head).sealed("TURN"));
    REQUIRE(scene.set_rotation(head, xyzw(0, 1, 0, 0)));
    REQUIRE(load(solver, scene, sample));
    CHECK(*save(solver, scene) == sample);
    CHECK(aim(0) == 0);
}

TEST_CASE_METHOD(Watcher, "a solver's archive that does not fit is refused, and nothing is lost") {
    aim(1);
    const Bytes before = *save(solver, scene);
    const Node dead = scene.create();
    REQUIRE(scene.destroy(dead));
    const auto error_of = [&](const ArchiveBody& body) {
        return load(solver, scene, body.sealed("TURN")).error;
    };
    CHECK(error_of(half_turn_of(dead)) == Error::dead_handle);
    CHECK(error_of(half_turn_of(head).u64({head.bits()})) == Error::damaged_archive);
    CHECK(error_of(half_turn_of(head).patch(8, ArchiveBody().f64({7}))) == Error::damaged_archive);
    CHECK(!load(solver, scene, *save(scene)));
    CHECK(*save(solver, scene) == before);
}

}  // namespace
}  // namespace orrery::test
