#include "lib/animation/twin_tester.hpp"
#include "lib/archive/rig_sample.hpp"
#include "lib/archive/sample_files.hpp"
#include "lib/hierarchy/scene_fixture.hpp"

#include <stdexcept>

namespace {

using namespace orrery;
using namespace orrery::test;

/// One compact instance of `SampleAssets`, half a second into clip 0.
ArchiveBody one_instance() {
    ArchiveBody body;
    body.u32({2, 1, no_index, 1, 0}).u32({no_parent, 0}).f64({3, 6, 9}).u32({1, no_index});
    body.u32({1, 0}).u64({0, 0});
    body.u32({0, 0, 0, 0, 0}).u32({1, 1, 1, no_index}).f64({0, 0});
    // The probe: x is 1 + 2/7, 1 + 6/7 and 1 + 12/7, with weights of 1, 3 and 6.
    body.u32({0, 0}).f32({1}).u32({0}).f64({2}).u32({0, 1}).f64({162.0 / 7, 20, 30});
    return body.u32({no_index}).u32({0, 1}).f64({0.5, 1}).u32({0});
}

// Where its parts start.
constexpr std::size_t blends_at = 104, role_at = 136, clock_at = 196;

struct RigTarget : SampleAssets, SceneFixture {
    MeteredAllocator allocator;
    Rig rig{skeleton, &allocator};

    RigTarget() { rig.play(scene, rig.spawn(scene), {}); }

    Verdict refuses(const Bytes& bytes, Error error) {
        const Bytes before = *save(rig, scene, clips);
        const std::size_t held = allocator.bytes_held;
        const Verdict verdict = refused(status = load(rig, scene, bytes, clips), error);
        return *save(rig, scene, clips) == before && allocator.bytes_held == held
                   ? verdict
                   : Verdict{"the rig has changed"};
    }

    Status status;
};

TEST_CASE("the sample of each version of a rig loads for good") {
    const int version = GENERATE(1, 2);
    const SampleAssets assets;
    Hierarchy scene;
    Rig rig(assets.skeleton);
    REQUIRE(load(scene, read_sample("rig_scene.bin", version)));
    REQUIRE(load(rig, scene, read_sample("rig.bin", version), assets.clips));
    const SampleHandles sample(version == 1 ? 1 : 1432220577);
    const auto place = [&](Instance instance, std::size_t joint = 0) {
        return glm::dvec3(rig.joint_world(scene, instance, joint)[3]);
    };
    CHECK(rig.size() == 4);
    CHECK(!rig.alive(sample.gone));
    CHECK(rig.socket(scene, sample.layered, 0) == sample.socket);
    CHECK(rig.paused(sample.idle));
    CHECK(close_to(place(sample.idle), {0, 0, 0}));

    // Half way from the tick at 1.25 s of its clip to that at 1.5 s, with half the weight.
    glm::mat4 palette[1];
    REQUIRE(rig.write_palettes(scene, *Skin::create(std::array{1U}), {&sample.layered, 1},
                               matrix_buffer(palette), {0.5F}));
    CHECK(close_to(glm::dvec3(palette[0][3]), {3.375, 5, 0}));

    REQUIRE(rig.advance(scene, 0.25));
    CHECK(close_to(place(sample.fading), {0.25 * 1 + 0.75 * 10, 0, 0}));
    CHECK(close_to(place(sample.rising), {6 * (1 - 0.75 / 2), 0, 0}));
    CHECK(close_to(place(sample.layered, 1), {3.75, 5, 0}));
    CHECK(close_to(place(sample.idle), {1.5, 0, 0}));
    float curve = 0;
    REQUIRE(write_curves(rig, scene, {&sample.rising, 1}, {&curve, 1}));
    CHECK(curve == 6.25F);
    CHECK(rig.spawn(scene).bits() == sample.gone.bits() + (std::uint64_t{2} << 32));
}

TEST_CASE("a rig's archive is read as the manual describes it") {
    RigTarget target;
    REQUIRE(load(target.rig, target.scene, one_instance().sealed("RIGS"), target.clips));
    const Instance instance = Instance::from_bits(std::uint64_t{1} << 32);
    CHECK(target.rig.is_compact(instance));
    REQUIRE(target.rig.advance(target.scene, 1.75));
    CHECK(target.rig.joint_world(target.scene, instance, 1)[3].x == 0.25F);
}

TEST_CASE("a game that is loaded after every call goes on to the same bits as one that never is") {
    using namespace animation_test;
    const std::size_t joints = GENERATE(3, 7, 70);
    const RandomCharacter character(joints, joints, joints == 7);
    for (std::uint64_t seed = 1; seed <= (joints < 10 ? 4 : 1); ++seed) {
        TwinTester kept(character, {seed, {}, false}, {.threads = 1});
        TwinTester loaded(character, {seed, {}, false}, {.threads = 1});
        for (int step = 0; step < 300; ++step) {
            INFO(joints << " joints, seed " << seed << ", step " << step);
            kept.step();
            loaded.step();
            REQUIRE_NOTHROW(loaded.reload());
            REQUIRE(loaded.fingerprint() == kept.fingerprint());
        }
    }
}

TEST_CASE("a rig with no instances, or no joints, is saved too") {
    Hierarchy scene;
    Rig empty, rig;
    const Bytes nothing = *save(empty, scene, {});
    const Instance instance = rig.spawn(scene);
    REQUIRE(rig.play(scene, instance, {}, 1));
    REQUIRE(load(empty, scene, *save(rig, scene, {}), {}));
    CHECK(empty.alive(instance));
    REQUIRE(load(rig, scene, nothing, {}));
    CHECK(rig.size() == 0);
}

TEST_CASE("saving names the instance whose clip is not in the table") {
    RigTarget target;
    const Instance instance = target.rig.spawn(target.scene);
    target.rig.play(target.scene, instance, {.clip = sliding_clip(0, 0, 2)});
    target.rig.play(target.scene, instance, {.clip = target.clips[0]}, 1);
    const auto bytes = save(target.rig, target.scene, target.clips);
    CHECK(!bytes);
    CHECK(bytes.message().starts_with("instance 1: a clip"));
    CHECK(target.refused({Error::missing_clip, 1}, Error::missing_clip));
}

TEST_CASE("version 1 takes a clip whose yaw has been taken out in another way") {
    RigTarget target;
    Track turning{0, Property::rotation};
    turning.add_key(0, glm::quat(1, 0, 0, 0));
    turning.add_key(2, glm::quat(0.8F, 0, 0.6F, 0));
    const bool yaw = GENERATE(false, true);
    target.clips[0] = *Clip::create({&turning, 1})->with_root_motion(target.skeleton, {.yaw = yaw});
    CHECK(load(target.rig, target.scene, one_instance().sealed("RIGS"), target.clips).error ==
          (yaw ? Error::none : Error::changed_clip));
}

TEST_CASE("an additive clip is still the saved one when a joint that added only rounding is gone") {
    const auto additive = [](float from, float to) {
        Track moving{0, Property::translation}, other{1, Property::translation};
        moving.add_key(0, glm::vec3(0));
        moving.add_key(1, glm::vec3(1));
        other.add_key(0, glm::vec3(from, 0, 0));
        other.add_key(1, glm::vec3(to, 0, 0));
        return *Clip::create(std::array{moving, other})->as_additive();
    };
    const Clip folded = additive(1, 1.0000002F);
    REQUIRE(folded.keyed_joints().size() == 1);
    const auto error_after = [&](const Clip& saved) {
        RigTarget target;
        REQUIRE(target.rig.play(target.scene, target.rig.spawn(target.scene), {saved}));
        const Bytes bytes = *save(target.rig, target.scene, {&saved, 1});
        return load(target.rig, target.scene, bytes, {&folded, 1}).error;
    };
    // The first is what 1.1.0 made of the same keys.
    CHECK(error_after(additive(0, 2.4e-7F)) == Error::none);
    CHECK(error_after(additive(0, 1)) == Error::changed_clip);
}

TEST_CASE("a table or a skeleton that does not match the archive is refused by name") {
    const Bytes bytes = read_sample("rig.bin");
    RigTarget target;
    SECTION("a short table") {
        target.clips.resize(2);
        CHECK(target.refuses(bytes, Error::missing_clip));
        CHECK(target.status.index == 3);
    }
    SECTION("two clips of one length and one joint, swapped") {
        std::swap(target.clips[0], target.clips[1]);
        CHECK(target.refuses(bytes, Error::changed_clip));
        CHECK(target.status.index == 1);
    }
    SECTION("another skeleton") {
        const std::vector<Transform> rest(2), longer{{}, at(1)};
        for (const Skeleton& skeleton :
             {Skeleton(), *Skeleton::create(std::array{1U, no_parent}, rest),
              *Skeleton::create(std::array{no_parent, 0U}, longer)}) {
            target.rig = Rig(skeleton);
            CHECK(target.refuses(bytes, Error::changed_skeleton));
        }
    }
    SECTION("but not a longer table, or keys that differ in their last bits") {
        target.clips[1] = sliding_clip(0, 10.000001F, 10);
        target.clips.push_back(sliding_clip(1, 0, 0));
        CHECK(load(target.rig, target.scene, bytes, target.clips));
    }
}

TEST_CASE("a rig's archive that no calls could have made is refused") {
    RigTarget target;
    const auto refuses = [&](std::size_t offset, const ArchiveBody& value, Error error) {
        return target.refuses(one_instance().patch(offset, value).sealed("RIGS"), error);
    };
    const auto word = [](std::uint32_t value) { return ArchiveBody().u32({value}); };
    CHECK(refuses(4, word(max_nodes), Error::damaged_archive));
    CHECK(refuses(8, word(0), Error::damaged_archive));  // A living index is free.
    CHECK(refuses(blends_at, word(5), Error::damaged_archive));
    CHECK(refuses(blends_at + 8, word(13), Error::damaged_archive));
    CHECK(refuses(role_at + 4, word(2), Error::damaged_archive));   // Replaced by nothing.
    CHECK(refuses(clock_at + 4, word(5), Error::damaged_archive));  // Following itself.
    CHECK(refuses(clock_at + 8, ArchiveBody().f64({2.5}), Error::damaged_archive));
    CHECK(refuses(clock_at + 16, ArchiveBody().f64({infinity}), Error::not_finite));
    CHECK(refuses(role_at + 8, ArchiveBody().f32({-1}), Error::invalid_argument));
    CHECK(target.refuses(one_instance().u32({0}).sealed("RIGS"), Error::damaged_archive));
    CHECK(target.refuses(one_instance().sealed("RIGS", 3), Error::newer_archive));
    CHECK(target.refuses(read_sample("scene.bin"), Error::wrong_archive));
}

TEST_CASE("a plan in which a blend never covers the one before is refused") {
    SampleRig game;
    const Bytes saved = *save(game.rig, game.scene, game.clips);
    const std::uint32_t cover[] = {4, 0, 28};
    const auto sought = std::as_bytes(std::span(cover));
    const auto found = std::search(saved.begin(), saved.end(), sought.begin(), sought.end());
    REQUIRE((found != saved.end()));
    const auto loads_with = [&](std::uint32_t operation) {
        const auto offset = static_cast<std::size_t>(found - saved.begin()) - 24;
        return load(
            game.rig, game.scene,
            ArchiveBody::of(saved).patch(offset, ArchiveBody().u32({operation})).sealed("RIGS", 2),
            game.clips);
    };
    CHECK(loads_with(2).error == Error::damaged_archive);
    CHECK(loads_with(4));
}

TEST_CASE("a rig's load that runs out of memory at any point changes nothing") {
    const Bytes bytes = read_sample("rig.bin");
    RigTarget target;
    const std::size_t before = target.allocator.requests;
    REQUIRE(load(target.rig, target.scene, bytes, target.clips));
    for (std::size_t grants = target.allocator.requests - before; grants-- > 0;) {
        target.allocator.grants_left = grants;
        REQUIRE(target.refuses(bytes, Error::no_memory));
    }
}

}  // namespace
