// The input is an archive whose header, but for the kind and the version, and checksum are written
// afresh, so that every change to it reaches the loader of a body.
#include "lib/archive/rig_sample.hpp"
#include "lib/archive/samples.hpp"
#include "support/hosts.hpp"

#include <orrery/ik.hpp>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

using namespace orrery;
using namespace orrery::test;

void require(bool holds, const char* claim) {
    if (!holds) {
        std::fprintf(stderr, "It is not true that %s.\n", claim);
        std::abort();
    }
}

/// What was loaded has to stand up to use.
void exercise(Hierarchy& scene) {
    require(scene.validate() == nullptr, "a loaded scene is sound");
    scene.update();
    scene.interpolate(0.5F);
    const std::vector<Node> nodes(scene.changes().changed.begin(), scene.changes().changed.end());
    for (std::size_t i = 0; i < nodes.size() && i < 8; ++i) {
        const Node made = scene.create(nodes[i]);
        scene.set_parent(nodes[nodes.size() - 1 - i], made, Keep::world);
        scene.destroy(i % 3 == 0 ? nodes[i] : made);
    }
    scene.end_tick();
    scene.update();
    require(scene.validate() == nullptr, "an edited scene is sound");
}

void exercise(Rig& rig, Hierarchy& scene, const Bytes& archive, std::span<const Clip> clips) {
    // The generations follow the header, the summary and the skeleton of two joints.
    std::vector<Instance> instances;
    for (std::size_t index = 0; index < rig.index_count(); ++index) {
        std::uint32_t generation = 0;
        std::memcpy(&generation, &archive[76 + 8 * index], sizeof generation);
        const Instance instance = Instance::from_bits(std::uint64_t{generation} << 32 | index);
        instances.insert(instances.end(), rig.alive(instance) ? 1 : 0, instance);
    }
    require(instances.size() == rig.size(), "the living instances are counted");
    static const Skin skin = *Skin::create(std::array{0U, 1U});
    std::vector<glm::mat4> palettes(2 * instances.size());
    std::vector<float> curves(2 * instances.size());
    AdvanceReport report;
    for (std::size_t frame = 0; frame < 5; ++frame) {
        rig.write_palettes(scene, skin, instances, matrix_buffer(palettes), {0.5F});
        write_curves(rig, scene, instances, curves);
        for (std::size_t i = 0; i < instances.size() && i < 8; ++i) {
            const Instance instance = instances[i];
            const Layer layer{.clip = clips[frame], .synchronized = i % 2 != 0};
            switch ((archive.size() / 4 + i + frame) % 9) {
                case 0: rig.play(scene, instance, layer, 0.5); break;
                case 1: play_layer(rig, scene, instance, frame % 3, layer, 0.5); break;
                case 2: stop_layer(rig, scene, instance, frame % 3, 0.1); break;
                case 3: fade_from_pose(rig, scene, instance, layer, 1); break;
                case 4: rig.set_weights(scene, instance, std::array{0.5F, 0.25F}); break;
                case 5: rig.expand(scene, instance); break;
                case 6: rig.compact(scene, instance); break;
                default: break;
            }
        }
        advance(rig, scene, 0.3 * static_cast<double>(frame), report);
        scene.end_tick();
    }
    rig.spawn(scene);
    require(scene.validate() == nullptr, "a posed scene is sound");
    require(bool(load(rig, scene, *save(rig, scene, clips), clips)), "a rig that played on loads");
}

/// `load_it` and `save_it` work on one object. Says whether the bytes were loaded.
template <class Load, class Save>
bool check_load(const Bytes& bytes, const MeteredAllocator& allocator, Load load_it, Save save_it) {
    const Bytes before = *save_it();
    const std::size_t held = allocator.bytes_held;
    if (!load_it(bytes)) {
        require(*save_it() == before, "a refused load changes nothing");
        return false;
    }
    require(allocator.bytes_held < held + 65'536 + 1000 * bytes.size(),
            "memory follows the length");
    const Bytes saved = *save_it();
    require(load_it(saved) && *save_it() == saved, "what was loaded saves and loads as it is");
    return true;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const SampleScene sample;
    MeteredAllocator allocator;
    Hierarchy scene({.threads = 1, .allocator = &allocator, .handler = [](const Refusal&) {}});
    scene.copy_from(sample.scene);
    const auto input = std::as_bytes(std::span(data, size));
    if (size < 40) {
        require(!load(scene, input), "no archive is this short");
        return 0;
    }
    const ArchiveBody body = ArchiveBody::of(input.first(size - size % 4));
    if (data[8] == 'R') {
        static const SampleRig game;
        Rig rig(game.skeleton, &allocator);
        scene.copy_from(game.scene);
        rig.copy_from(scene, game.rig);
        const Bytes archive = body.sealed("RIGS", data[12] == 2 ? 2 : 1);
        if (check_load(
                archive, allocator,
                [&](const Bytes& bytes) { return load(rig, scene, bytes, game.clips); },
                [&] { return save(rig, scene, game.clips); })) {
            exercise(rig, scene, archive, game.clips);
        }
    } else if (data[8] == 'O') {
        Orbits orbits(&allocator);
        orbits.copy_from(scene, sample.orbits);
        check_load(
            body.sealed("ORBS"), allocator,
            [&](const Bytes& bytes) { return load(orbits, scene, bytes); },
            [&] { return save(orbits, scene); });
        orbits.apply(scene, 1.5);
        Hierarchy other;
        require(bool(load(other, *save(scene))), "orbits write only what a setter would");
    } else if (data[9] == 'U') {
        IkSolver solver(&allocator);
        check_load(
            body.sealed("TURN"), allocator,
            [&](const Bytes& bytes) { return load(solver, scene, bytes); },
            [&] { return save(solver, scene); });
        solver.aim(scene, std::array{AimGoal{.node = sample.sun, .weight = 0}});
        require(scene.validate() == nullptr, "a solver writes only what a setter would");
    } else if (check_load(
                   body.sealed("TREE"), allocator,
                   [&](const Bytes& bytes) { return load(scene, bytes); },
                   [&] { return save(scene); })) {
        exercise(scene);
    }
    return 0;
}
