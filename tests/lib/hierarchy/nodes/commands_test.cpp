#include "lib/hierarchy/scene_fixture.hpp"
#include "support/hosts.hpp"

#include <array>

namespace orrery::test {
namespace {

TEST_CASE_METHOD(SceneFixture, "commands wait for apply, and later ones can use a placeholder") {
    const Node gun = scene.create(at(10));
    const Node spent = scene.create();
    Commands commands;
    const Node shell = commands.create(gun, at(1));
    const Node trail = commands.create(shell, at(0, 0, 1));
    commands.set_user_value(trail, 7);
    commands.set_parent(shell, {}, Keep::world);
    const Node second = commands.clone(shell, gun);
    commands.set_local(second, at(0, 2));
    commands.destroy(spent);
    CHECK(commands.size() == 7);
    CHECK(scene.size() == 2);

    REQUIRE(commands.apply(scene));
    CHECK(commands.size() == 0);
    CHECK(stands_at(commands.resolve(trail), {11, 0, 1}));
    CHECK(stands_at(commands.resolve(second), {10, 2, 0}));
    CHECK(scene.user_value(*scene.children(commands.resolve(second)).begin()) == 7);
    CHECK(listed(scene.roots()) == std::vector{gun, commands.resolve(shell)});
    CHECK(commands.resolve(gun) == gun);
    CHECK(commands.resolve({}) == Node{});

    CHECK(commands.apply(scene));
    CHECK(scene.size() == 5);
}

TEST_CASE_METHOD(SceneFixture, "a placeholder is a dead handle anywhere but in its own buffer") {
    Commands own;
    Commands other;
    const Node placeholder = own.create();
    const Node unrelated = other.create();
    scene.create();
    CHECK(bool(placeholder));
    CHECK(refused(scene.create(placeholder), Error::dead_handle));

    other.destroy(placeholder);
    CHECK(other.apply(scene).error == Error::dead_handle);
    CHECK(scene.alive(other.resolve(unrelated)));
}

TEST_CASE_METHOD(SceneFixture,
                 "a placeholder from an earlier round does not mean a node of this one") {
    Commands commands;
    const Node stale = commands.create();
    commands.apply(scene);
    const Node fresh = commands.create();
    commands.destroy(stale);
    CHECK(commands.apply(scene).error == Error::dead_handle);
    CHECK(scene.alive(commands.resolve(fresh)));
}

TEST_CASE_METHOD(SceneFixture, "commands are refused singly, and the first refusal is returned") {
    Commands commands;
    commands.create();
    const Node failed = commands.create(at(not_a_number));
    const Node orphan = commands.create(failed);
    const Node last = commands.create(at(3));

    const Status status = commands.apply(scene);
    CHECK(status.error == Error::not_finite);
    CHECK(status.index == 1);
    REQUIRE(refusals.size() == 2);
    CHECK((refusals[0].status.index == 1 && refusals[1].status.index == 2));
    CHECK(scene.destroy({}).index == no_index);
    for (const Node placeholder : {failed, orphan}) {
        CHECK((!commands.resolve(placeholder) && commands.resolve(placeholder) != Node{}));
    }
    CHECK(stands_at(commands.resolve(last), {3, 0, 0}));
    CHECK(scene.size() == 2);
}

TEST_CASE_METHOD(SceneFixture, "commands that each look harmless cannot close a cycle") {
    const std::array nodes{scene.create(at(1)), scene.create(at(1)), scene.create(at(1))};
    Commands commands;
    commands.set_parent(nodes[1], nodes[0]);
    commands.set_parent(nodes[2], nodes[1]);
    commands.set_parent(nodes[0], nodes[2]);
    const Status status = commands.apply(scene);
    CHECK(status.error == Error::cycle);
    CHECK(status.index == 2);
    CHECK(stands_at(nodes[2], {3, 0, 0}));
}

TEST_CASE_METHOD(SceneFixture, "a buffer can be cleared and moved") {
    Commands first;
    first.create();
    first.clear();
    CHECK(first.size() == 0);

    const Node placeholder = first.create(at(1));
    Commands second(std::move(first));
    Commands third;
    third.create();
    third = std::move(second);
    CHECK(second.size() == 0);  // NOLINT(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
    third.set_local(placeholder, at(2));
    REQUIRE(third.apply(scene));
    third.clear();
    CHECK(scene.size() == 1);
    CHECK(stands_at(third.resolve(placeholder), {2, 0, 0}));
}

TEST_CASE_METHOD(SceneFixture,
                 "a buffer that ran out of memory runs nothing, and then works again") {
    MeteredAllocator allocator;
    {
        Commands commands(&allocator);
        allocator.grants_left = GENERATE(0, 1);
        for (int i = 0; i < 5000; ++i) {
            commands.create();
        }
        allocator.grants_left = MeteredAllocator::plenty;
        commands.create();
        CHECK(refused(commands.apply(scene), Error::no_memory));
        CHECK(scene.size() == 0);

        commands.create();
        CHECK(commands.apply(scene));
        CHECK(scene.size() == 1);
    }
    CHECK(allocator.bytes_held == 0);
}

TEST_CASE("buffers that jobs fill at once give the scene that they give in turn", "[threads]") {
    const auto scene_after = [](bool at_once) {
        Hierarchy scene;
        const std::vector<Node> roots = create_shape(scene, shapes::chains(800, 1));
        std::array<Commands, 8> buffers;
        const auto job = [&](std::size_t number) {
            for (std::size_t i = number * 100; i < number * 100 + 100; i += 2) {
                const Node shell = buffers[number].create(roots[i], scene.local(roots[i + 1]));
                buffers[number].set_parent(shell, roots[0], Keep::world);
                buffers[number].destroy(roots[i + 1]);
            }
        };
        on_threads(at_once ? 8 : 0, job);
        for (std::size_t number = 0; number < buffers.size(); ++number) {
            if (!at_once) {
                job(number);
            }
            REQUIRE(buffers[number].apply(scene));
        }
        return fingerprint(scene);
    };
    CHECK(scene_after(true) == scene_after(false));
}

}  // namespace
}  // namespace orrery::test
