// What may overlap, and how work reaches the executor. ThreadSanitizer can check all of this but
// the tests tagged [tbb].
#include "lib/hierarchy/scene_fixture.hpp"
#include "support/hosts.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <set>

#ifdef ORRERY_TEST_TBB
#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>
#endif

namespace orrery::test {
namespace {

/// Creates a crowd that is worth many threads, and says whether an update gets it right.
bool updates_a_crowd(Hierarchy& scene) {
    const shapes::Shape shape = shapes::crowd(60'000);
    std::vector<Node> nodes(shape.size());
    scene.create_many({}, shape.parents, shape.locals, nodes);
    scene.update();
    for (const Node root : scene.roots()) {
        scene.translate(root, {1, 2, 3});
    }
    Hierarchy never_updated;
    never_updated.copy_from(scene);
    bool right = scene.update().nodes_updated == scene.size();
    for (std::size_t i = 0; i < nodes.size(); i += 61) {
        right = right && scene.last_world(nodes[i]) == never_updated.world(nodes[i]);
    }
    return right;
}

TEST_CASE_METHOD(SceneFixture, "threads that set interleaved nodes lose no change", "[threads]") {
    const std::vector<Node> nodes = create_shape(scene, shapes::chains(9000, 1));
    if (GENERATE(false, true)) {
        scene.end_tick();
    }
    scene.update();
    scene.clear_changes();
    Hierarchy serial;
    serial.copy_from(scene);

    const int kinds = GENERATE(4, 7);
    const auto edit = [&](Hierarchy& target, std::size_t thread) {
        Random random(thread);
        for (std::size_t i = thread; i < 8000; i += 8) {
            const glm::vec3 neighbour(target.last_world(nodes[i + 1])[3]);
            switch (random.below(kinds)) {
                case 0: target.set_translation(nodes[i], neighbour); break;
                case 1: target.set_rotation(nodes[i], random.rotation()); break;
                case 2: target.set_scale(nodes[i], random.vector(2, 3)); break;
                case 3: target.set_local(nodes[i], random.transform()); break;
                case 4: target.set_local(nodes[i], random_shear(random)); break;
                case 5:
                    target.set_precise_translation(nodes[i], random_precise_vector(random, 9));
                    break;
                default: target.set_precise_rotation(nodes[i], random_precise_rotation(random));
            }
        }
    };
    on_threads(8, [&](std::size_t thread) { edit(scene, thread); });
    for (std::size_t thread = 0; thread < 8; ++thread) {
        edit(serial, thread);
    }

    for (Hierarchy* each : {&scene, &serial}) {
        each->end_tick();
        CHECK(each->update().nodes_updated == 8000);
    }
    CHECK((sorted(scene.changes().changed) == sorted(std::span(nodes).first(8000))));
    CHECK(fingerprint(scene) == fingerprint(serial));
    CHECK(is_sound(scene));
}

TEST_CASE("const calls overlap, with edits pending", "[threads]") {
    ThreadExecutor executor;
    Hierarchy scene({.threads = 2, .executor = &executor});
    const std::vector<Node> nodes = create_shape(scene, shapes::orbits(12'000));
    scene.end_tick();
    scene.update();
    scene.set_translation(nodes[0], {1, 0, 0});
    scene.end_tick();

    const auto read_all = [&, &reader = std::as_const(scene)] {
        Hash hash;
        hash.add(reader.changes().changed.back());
        hash.add(fingerprint(reader));
        std::vector<glm::mat4> worlds(reader.index_count());
        reader.write_changed_worlds(matrix_buffer(worlds));
        hash.add(worlds.back());
        reader.write_worlds(nodes, matrix_buffer(worlds));
        hash.add(worlds.back());
        hash.add(reader.relative(nodes[5], nodes[9]).value());
        Hierarchy copy;
        copy.copy_from(reader);
        hash.add(copy.world(nodes.back()));
        return hash.value();
    };
    std::array<std::uint64_t, 4> seen{};
    on_threads(seen.size(), [&](std::size_t thread) { seen[thread] = read_all(); });
    CHECK(std::count(seen.begin(), seen.end(), read_all()) == 4);
    CHECK(scene.update().nodes_updated == nodes.size());
}

TEST_CASE_METHOD(SceneFixture, "the handler hears of refusals on every thread", "[threads]") {
    const std::vector<Node> nodes = create_shape(scene, shapes::chains(8, 1));
    on_threads(8, [&](std::size_t thread) { scene.set_scale(nodes[thread], glm::vec3(infinity)); });
    CHECK(refusals.size() == 8);
}

TEST_CASE("hierarchies on different threads share nothing", "[threads]") {
    std::atomic<int> right = 0;
    on_threads(3, [&](std::size_t) {
        Hierarchy scene({.threads = 1});
        right += updates_a_crowd(scene) ? 1 : 0;
    });
    CHECK(right == 3);
}

TEST_CASE("an update finishes inside a task of another hierarchy's job", "[threads]") {
    ThreadExecutor executor;
    const Options options{.threads = 2, .executor = GENERATE(false, true) ? &executor : nullptr};
    std::atomic<int> right = 0;
    Hierarchy(options).parallel_for(2, 1, [&](std::size_t, std::size_t) {
        Hierarchy inner(options);
        right += updates_a_crowd(inner) ? 1 : 0;
    });
    CHECK(right == 2);
}

TEST_CASE("the thread count is the lesser of the option and what the executor has") {
    InlineExecutor executor;
    Hierarchy scene({.threads = 3, .executor = &executor});
    CHECK(scene.threads() == 3);
    CHECK(updates_a_crowd(scene));
    CHECK(executor.most_tasks > 1);
    CHECK(executor.most_tasks <= 3);

    for (const std::size_t asked : {0, 100}) {
        scene.set_threads(asked);
        CHECK(scene.threads() == 8);
    }
    scene.set_threads(1);
    executor.runs = 0;
    CHECK(updates_a_crowd(scene));
    CHECK(executor.runs == 0);
}

TEST_CASE("no thread is woken for a small job") {
    InlineExecutor executor;
    Hierarchy scene({.executor = &executor});
    const std::vector<Node> small = create_shape(scene, shapes::crowd(256));
    scene.set_locals(small, shapes::crowd(256, 2).locals);
    const Statistics work = scene.update();
    CHECK(executor.runs == 0);
    CHECK(work.barriers == 0);
    CHECK(work.serial_share() == 1);
    CHECK(scene.update().serial_share() == 0);

    const std::vector<Node> large = create_shape(scene, shapes::crowd(100'000));
    scene.update();
    executor.runs = 0;
    scene.set_scale(large[64], {2, 2, 2});
    scene.update();
    CHECK(executor.runs == 0);
}

TEST_CASE("work is shared, with few barriers, under many roots, one root or great depth") {
    const int which = GENERATE(0, 1, 2, 3);
    const shapes::Shape shape = which == 0   ? shapes::crowd(131'072)
                                : which == 1 ? shapes::orbits(131'072)
                                : which == 2 ? shapes::wide(360)
                                             : shapes::chains(1024, 128);
    InlineExecutor executor;
    Hierarchy scene({.executor = &executor});
    create_shape(scene, shape);
    scene.update();
    for (const Node root : scene.roots()) {
        scene.set_translation(root, {1, 2, 3});
    }
    executor.runs = 0;
    const Statistics work = scene.update();
    INFO("shape " << which);
    CHECK(work.nodes_updated == shape.size());
    CHECK(work.serial_share() < 0.05);
    CHECK(work.batches >= 8);
    CHECK(work.barriers == executor.runs);
    CHECK(work.barriers <= 2);
}

TEST_CASE("parallel_for covers its size in ranges that do not depend on the threads", "[threads]") {
    using Ranges = std::multiset<std::pair<std::size_t, std::size_t>>;
    ThreadExecutor executor;
    const Hierarchy scene({.threads = GENERATE(1U, 8U), .executor = &executor});
    const auto ranges_of = [&](std::size_t size, std::size_t grain) {
        std::mutex mutex;
        Ranges ranges;
        scene.parallel_for(size, grain, [&](std::size_t first, std::size_t count) {
            const std::lock_guard lock(mutex);
            ranges.emplace(first, count);
        });
        return ranges;
    };
    CHECK(ranges_of(10, 4) == Ranges{{0, 4}, {4, 4}, {8, 2}});
    CHECK(ranges_of(3, SIZE_MAX) == Ranges{{0, 3}});
    CHECK(ranges_of(2, 0) == Ranges{{0, 1}, {1, 1}});
    CHECK(ranges_of(5000, 1).size() == 5000);
    CHECK(ranges_of(0, 4).empty());
}

#ifdef ORRERY_TEST_TBB

TEST_CASE("work runs in the caller's arena", "[tbb]") {
    const int width = GENERATE(1, 2);
    Hierarchy scene;
    tbb::task_arena(width).execute([&] {
        CHECK(scene.threads() == static_cast<std::size_t>(width));
        CHECK(updates_a_crowd(scene));
    });
}

TEST_CASE("a limit on all of oneTBB's threads is a limit on a hierarchy's", "[tbb]") {
    Hierarchy scene;
    tbb::task_arena(2).execute([&] {
        const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 1);
        CHECK(scene.threads() == 1);
        CHECK(updates_a_crowd(scene));
    });
}

TEST_CASE("an update finishes although the caller's task group is cancelled", "[tbb]") {
    bool right = false;
    tbb::task_group group;
    group.run_and_wait([&] {
        group.cancel();
        Hierarchy scene;
        right = updates_a_crowd(scene);
    });
    CHECK(right);
}

#else

TEST_CASE("without oneTBB or an executor, work runs on the calling thread") {
    CHECK(Hierarchy().threads() == 1);
}

#endif

}  // namespace
}  // namespace orrery::test
