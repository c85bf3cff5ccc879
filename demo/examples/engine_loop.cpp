// A small engine round Orrery: ECS components, a thread pool of its own, poses from physics, jobs
// that create and destroy, a mirror of the worlds such as a GPU would hold, streaming, culling and
// a saved game.
//
// Ships sail north with their radars turning. At one frame, every tenth ship sinks and each of the
// others lights a lamp on its radar. Meanwhile a loader thread builds a reef, which is then drawn.
#include "expect.hpp"
#include "thread_pool.hpp"

#include <orrery/archive.hpp>
#include <orrery/orrery.hpp>

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <future>
#include <span>
#include <unordered_map>
#include <vector>

namespace {

constexpr int ship_count = 5'000, rock_count = 10'000;
constexpr float step = 1.0F / 64;

using Entity = std::uint64_t;  // From 1 on, since a node's user value starts as 0.

struct Body {
    glm::vec3 position;
    glm::quat rotation;
    glm::vec3 velocity;
};

struct Radar {
    glm::quat rotation;
    bool doomed;
};

/// One kind of component, packed, with the entities' nodes in an array beside it.
template <class Component>
struct Pool {
    std::vector<Component> components;
    std::vector<orrery::Node> nodes;
    std::vector<Entity> entities;
    std::unordered_map<Entity, std::size_t> places;

    void add(Entity entity, orrery::Node node, const Component& component) {
        places[entity] = components.size();
        components.push_back(component);
        nodes.push_back(node);
        entities.push_back(entity);
    }

    void remove(Entity entity) {
        const auto found = places.find(entity);
        if (found == places.end()) {
            return;
        }
        const auto fill_gap = [place = found->second](auto& array) {
            array[place] = array.back();
            array.pop_back();
        };
        places[entities.back()] = found->second;
        fill_gap(components);
        fill_gap(nodes);
        fill_gap(entities);
        places.erase(entity);
    }
};

struct EngineJobs final : orrery::Executor {
    ThreadPool pool{4};

    std::size_t concurrency() const noexcept override { return pool.size(); }
    void run(std::size_t tasks, orrery::Job job) noexcept override { pool.for_each(tasks, job); }
};

struct EngineProfiler final : orrery::Profiler {
    std::atomic<int> open_zones = 0;

    // Call your profiler here. What `begin_zone` returns goes to `end_zone`.
    std::uint64_t begin_zone(const char* /*name*/) noexcept override { return ++open_zones; }
    void end_zone(std::uint64_t /*zone*/) noexcept override { --open_zones; }
};

struct GpuInstance {
    float world[3][4];
    std::uint32_t visible;
};

/// A row of rocks along x, one unit apart.
orrery::Hierarchy build_reef() {
    orrery::Hierarchy chunk({.threads = 1});
    const orrery::Node top = chunk.create();
    for (int i = 0; i < rock_count; ++i) {
        chunk.create(top, {.translation = {i, 0, 0}});
    }
    chunk.update();  // lays it out, so that the game's thread has only to copy it
    return chunk;
}

struct Engine {
    EngineJobs jobs;
    EngineProfiler profiler;
    orrery::Hierarchy scene{{.executor = &jobs, .profiler = &profiler}};

    Pool<Body> bodies;
    Pool<Radar> radars;
    std::array<orrery::Commands, 8> commands;
    std::vector<GpuInstance> mirror;
    Entity last_entity = 0;

    std::future<orrery::Hierarchy> loading = std::async(std::launch::async, build_reef);
    std::vector<orrery::Node> reef;  // its top, and then its rocks
    std::vector<glm::mat4> worlds, previous_worlds;

    template <class Component>
    void add_entity(Pool<Component>& pool, orrery::Node node, const Component& component) {
        const Entity entity = ++last_entity;
        scene.set_user_value(node, entity);
        pool.add(entity, node, component);
    }

    void run_physics() {
        for (Body& body : bodies.components) {
            body.position += body.velocity * step;
        }
        scene.set_world_poses(bodies.nodes, {bodies.components, &Body::position},
                              {bodies.components, &Body::rotation});
    }

    void turn_radars(float time) {
        for (Radar& radar : radars.components) {
            radar.rotation = glm::angleAxis(time, glm::vec3(0, 1, 0));
        }
        scene.set_rotations(radars.nodes, {radars.components, &Radar::rotation});
    }

    void sink_or_light_lamps() {
        jobs.pool.for_each(commands.size(), [this](std::size_t job) {
            for (std::size_t i = job; i < radars.nodes.size(); i += commands.size()) {
                if (radars.components[i].doomed) {
                    commands[job].destroy(scene.parent(radars.nodes[i]));
                } else {
                    commands[job].create(radars.nodes[i], {.translation = {2, 0, 0}});
                }
            }
        });
        for (orrery::Commands& buffer : commands) {
            buffer.apply(scene);
        }
    }

    void stream_in(orrery::Node anchor) {
        const orrery::Hierarchy chunk = loading.get();
        reef.resize(chunk.index_count());
        scene.graft(chunk, anchor, reef);
    }

    /// Returns how many rocks it has drawn.
    std::size_t draw_reef(const glm::mat4& camera) {
        const std::span<const orrery::Node> rocks = std::span(reef).subspan(1);
        std::vector<orrery::Node> room(rocks.size());
        const orrery::Visible visible =
            orrery::cull(scene, rocks, orrery::BoundingSphere{.radius = 0.25F},
                         {.view_projection = camera}, {.nodes = room});
        worlds.resize(visible.count);
        previous_worlds.resize(visible.count);
        scene.write_worlds(visible.nodes, orrery::matrix_buffer(worlds));
        scene.write_worlds(visible.nodes, orrery::matrix_buffer(previous_worlds),
                           {.previous = true});
        scene.end_frame();
        return visible.count;
    }

    void publish_changes() {
        mirror.resize(scene.index_count());
        const orrery::Changes changes = scene.changes();
        for (const orrery::DestroyedNode& gone : changes.destroyed) {
            mirror[gone.node.index()].visible = 0;
            bodies.remove(gone.user_value);
            radars.remove(gone.user_value);
        }
        for (const orrery::Node node : changes.changed) {
            mirror[node.index()].visible = 1;
        }
        for (const orrery::Node node : changes.disabled) {
            mirror[node.index()].visible = 0;
        }
        scene.write_changed_worlds(orrery::matrix_buffer(mirror, &GpuInstance::world));
        scene.clear_changes();
    }

    void run_frame(int frame) {
        run_physics();
        turn_radars(static_cast<float>(frame) * step);
        if (frame == 32) {
            sink_or_light_lamps();
        }
        scene.update();
        publish_changes();
    }
};

/// After one second each ship has sailed 8 units, and each radar has turned 1 radian.
void check_mirror(const Engine& engine) {
    constexpr std::size_t afloat = ship_count - ship_count / 10;
    expect(engine.bodies.nodes.size() == afloat && engine.radars.nodes.size() == afloat,
           "the entities of sunken ships are gone");
    const auto visible = std::ranges::count(engine.mirror, 1U, &GpuInstance::visible);
    expect(visible == 3 * afloat, "the mirror shows a hull, a radar and a lamp for each ship");

    for (std::size_t i = 0; i < afloat; ++i) {
        const orrery::Node lamp = *engine.scene.children(engine.radars.nodes[i]).begin();
        const auto& rows = engine.mirror[lamp.index()].world;
        const Entity ship = engine.radars.entities[i] / 2 - 1;
        expect_at("A lamp", {rows[0][3], rows[1][3], rows[2][3]},
                  {static_cast<double>(ship) + 2 * std::cos(1.0), 3, -8 - 2 * std::sin(1.0)}, 1e-3);
    }
}

/// The camera sees x from -0.5 to 99.5.
void check_reef(Engine& engine) {
    orrery::Hierarchy& scene = engine.scene;
    const glm::mat4 camera = glm::ortho(-0.5F, 99.5F, -50.0F, 50.0F, -50.0F, 50.0F);
    const orrery::Node seabed = scene.create({.translation = {0, -10, 0}});
    engine.stream_in(seabed);
    scene.update();
    expect(engine.draw_reef(camera) == 100, "a hundred rocks are in view");

    scene.translate(seabed, {0, 1, 0});
    scene.update();
    engine.draw_reef(camera);
    expect(engine.worlds[0][3].y - engine.previous_worlds[0][3].y == 1, "the rocks have risen");

    scene.set_enabled(seabed, false);
    expect(engine.draw_reef(camera) == 0, "a reef that is switched off is not drawn");

    const orrery::Result<std::vector<std::byte>> saved = orrery::save(scene);
    scene.destroy(engine.reef[0]);
    expect(saved && orrery::load(scene, *saved), "the saved game loads");
    scene.set_enabled(seabed, true);
    expect(engine.draw_reef(camera) == 100, "the old handles name the same rocks");
}

}  // namespace

int main() {
    Engine engine;
    const auto unturned = glm::identity<glm::quat>();
    for (int i = 0; i < ship_count; ++i) {
        const orrery::Node hull = engine.scene.create();
        const orrery::Node mast = engine.scene.create(hull, {.translation = {0, 3, 0}});
        engine.add_entity(engine.bodies, hull, Body{{i, 0, 0}, unturned, {0, 0, -8}});
        engine.add_entity(engine.radars, mast, Radar{unturned, i % 10 == 0});
    }
    for (int frame = 1; frame <= 64; ++frame) {
        engine.run_frame(frame);
    }
    check_mirror(engine);
    check_reef(engine);
    expect(engine.profiler.open_zones == 0, "every zone has ended");
}
