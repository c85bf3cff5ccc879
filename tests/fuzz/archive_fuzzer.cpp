// The input is an archive whose header, but for the kind, and checksum are written afresh, so that
// every change to it reaches the loader of a body.
#include "lib/archive/samples.hpp"
#include "support/hosts.hpp"

#include <cstdint>
#include <cstdio>
#include <cstdlib>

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

/// `load_it` and `save_it` work on one object. Says whether the bytes were loaded.
template <class Load, class Save>
bool check_load(const Bytes& bytes, const MeteredAllocator& allocator, Load load_it, Save save_it) {
    const Bytes before = *save_it();
    const std::size_t held = allocator.bytes_held;
    if (!load_it(bytes)) {
        require(*save_it() == before, "a refused load changes nothing");
        return false;
    }
    require(allocator.bytes_held < held + 65'536 + 200 * bytes.size(), "memory follows the length");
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
    if (data[8] == 'O') {
        Orbits orbits(&allocator);
        orbits.copy_from(scene, sample.orbits);
        check_load(
            body.sealed("ORBS"), allocator,
            [&](const Bytes& bytes) { return load(orbits, scene, bytes); },
            [&] { return save(orbits, scene); });
        orbits.apply(scene, 1.5);
        Hierarchy other;
        require(bool(load(other, *save(scene))), "orbits write only what a setter would");
    } else if (check_load(
                   body.sealed("TREE"), allocator,
                   [&](const Bytes& bytes) { return load(scene, bytes); },
                   [&] { return save(scene); })) {
        exercise(scene);
    }
    return 0;
}
