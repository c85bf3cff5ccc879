// A rig skips what it knows its joints to hold. These tests check that nobody can tell: it must act
// as if every `advance` wrote every keyed property.
#include "lib/animation/rig_fixture.hpp"
#include "support/compare.hpp"
#include "support/hosts.hpp"
#include "support/random.hpp"

#include <array>
#include <numeric>
#include <optional>
#include <set>

namespace orrery::animation_test {
namespace {

/// Step tracks, whose values need no arithmetic, for clips of one second. Half are constant.
std::vector<Track> stepped_tracks(test::Random& random, std::size_t joints,
                                  const std::vector<Property>& properties) {
    std::vector<Track> tracks;
    for (std::uint32_t joint = 0; joint < joints; ++joint) {
        for (const Property property : properties) {
            if (!tracks.empty() && random.below(3) == 0) {
                continue;
            }
            Track& track = tracks.emplace_back(Track{joint, property, Interpolation::step});
            const bool constant = random.below(2) == 0;
            Transform value = random.transform();
            for (const float time : {0.0F, 0.25F, 0.5F, 1.0F}) {
                const glm::quat before = value.rotation;
                value = constant ? value : random.transform();
                // A clip would put them on one side.
                value.rotation *= glm::dot(before, value.rotation) < 0 ? -1.0F : 1.0F;
                property == Property::rotation
                    ? track.add_key(time, value.rotation)
                    : track.add_key(time,
                                    property == Property::scale ? value.scale : value.translation);
            }
        }
    }
    return tracks;
}

/// An instance as the manual describes it, which poses its nodes through the setters.
struct ModelInstance {
    void advance(Hierarchy& scene, const Skeleton& skeleton, double seconds) {
        ended = ended || !scene.alive(nodes[0]);
        if (ended || (paused && !restarted)) {
            return;
        }
        restarted = false;
        time += paused ? 0 : seconds;
        time = loops ? std::fmod(time, 1) : std::min(time, 1.0);
        auto abandoned = std::exchange(driven, {});
        for (const Track& track : *tracks) {
            const auto key = std::upper_bound(track.times.begin(), track.times.end(), time) -
                             track.times.begin() - 1;
            const bool turns = track.property == Property::rotation;
            const float* v = &track.values[key * (turns ? 4 : 3)];
            const glm::vec3 vector(v[0], v[1], v[2]);
            set(scene, track.joint, track.property,
                {vector, glm::quat(turns ? v[3] : 1, vector), vector});
            driven.emplace(track.joint, track.property);
            abandoned.erase({track.joint, track.property});
        }
        for (const auto& [joint, property] : abandoned) {
            set(scene, joint, property, skeleton.rest(joint));
        }
    }

    void set(Hierarchy& scene, std::size_t joint, Property property, const Transform& to) const {
        switch (property) {
            case Property::translation: scene.set_translation(nodes[joint], to.translation); break;
            case Property::rotation: scene.set_rotation(nodes[joint], to.rotation); break;
            case Property::scale: scene.set_scale(nodes[joint], to.scale); break;
        }
    }

    Instance handle;
    std::vector<Node> nodes;
    std::size_t repertoire = 0;
    const std::vector<Track>* tracks = nullptr;
    double time = 0;
    bool loops = false, paused = false, restarted = false, ended = false;
    std::set<std::pair<std::uint32_t, Property>> driven{};
};

/// Two rigs pose `scene_`, and their models pose `mirror_`, which gets the same edits.
class OverrideTester {
public:
    OverrideTester(std::uint64_t seed, std::size_t joints, Options options, bool starved)
        : random_(seed),
          starved_(starved),
          scene_(quiet(options, &memory_)),
          spare_(quiet(std::move(options), &memory_)),
          mirror_(quiet({})),
          saved_(quiet({})) {
        std::vector<std::uint32_t> parents, all(joints);
        std::vector<Transform> rest;
        for (std::uint32_t joint = 0; joint < joints; ++joint) {
            parents.push_back(joint == 0 ? no_parent : random_.below(joint));
            rest.push_back(random_.transform());
        }
        skeleton_ = skeleton_of(parents, rest);
        std::iota(all.begin(), all.end(), 0U);
        skin_ = built(Skin::create(all));
        for (std::size_t clip = 0; clip < tracks_.size(); ++clip) {
            tracks_[clip] =
                stepped_tracks(random_, joints,
                               clip < 2 ? std::vector{Property::rotation}
                                        : std::vector{Property::translation, Property::scale});
            clips_[clip] = clip_of(tracks_[clip]);
        }
        for (Cast& cast : casts_) {
            cast.rig = Rig(skeleton_);
        }
        for (std::size_t body = 0; body < 4; ++body) {
            std::vector<Node> nodes(joints);
            REQUIRE(scene_.create_many({}, parents, rest, nodes));
            joints_.insert(joints_.end(), nodes.begin(), nodes.end());
            adopt(casts_[0], nodes, body % 2);
            // A rig knows nothing of another's instances, so two may share nodes.
            if (body == 1) {
                adopt(casts_[1], nodes, 1);
            }
        }
        REQUIRE(mirror_.copy_from(scene_));
        REQUIRE(saved_.copy_from(scene_));
        copy(saved_cast_, casts_[0]);
    }

    void step() {
        Cast& cast = casts_[random_.below(4) == 0 ? 1 : 0];
        ModelInstance& model = cast.models[random_.below(cast.models.size())];
        REQUIRE(cast.rig.alive(model.handle) != model.ended);
        switch (model.ended ? 2 + random_.below(14) : random_.below(16)) {
            case 0: play(cast.rig, model); break;
            case 1:
                model.paused = random_.below(4) == 0;
                REQUIRE(cast.rig.set_paused(scene_, model.handle, model.paused));
                break;
            case 2: roll_back(); break;
            case 3: on_both(&OverrideTester::restructure); break;
            case 4: update(); break;
            case 5:
            case 6:
            case 7:
            case 8: on_both(&OverrideTester::override_joint); break;
            default: advance(cast);
        }
    }

private:
    struct Cast {
        Rig rig;
        std::vector<ModelInstance> models;
    };

    static Options quiet(Options options, Allocator* allocator = nullptr) {
        options.handler = [](const Refusal&) {};
        options.allocator = allocator;
        return options;
    }

    void adopt(Cast& cast, const std::vector<Node>& nodes, std::size_t repertoire) {
        cast.models.push_back({cast.rig.adopt(scene_, nodes), nodes, repertoire});
        play(cast.rig, cast.models.back());
    }

    void copy(Cast& to, const Cast& from) {
        REQUIRE(to.rig.copy_from(scene_, from.rig));
        to.models = from.models;
    }

    void play(Rig& rig, ModelInstance& model) {
        const std::size_t clip = 2 * model.repertoire + random_.below(2);
        model.tracks = &tracks_[clip];
        model.time = 0;
        model.loops = random_.below(2) == 0;
        model.restarted = true;
        REQUIRE(rig.play(scene_, model.handle,
                         {.clip = clips_[clip], .wrap = model.loops ? Wrap::loop : Wrap::clamp}));
    }

    void on_both(void (OverrideTester::*edit)(Hierarchy&, test::Random&) const) {
        test::Random same = random_;
        (this->*edit)(scene_, random_);
        (this->*edit)(mirror_, same);
    }

    void override_joint(Hierarchy& scene, test::Random& random) const {
        const std::size_t first = random.below(joints_.size());
        const Node node = joints_[first];
        const std::span<const Node> run =
            std::span(joints_).subspan(first, std::min<std::size_t>(20, joints_.size() - first));
        const Transform to = random.transform();
        const glm::mat4 shear = test::random_shear(random);
        const glm::dvec3 far = test::random_precise_vector(random, 1e4);
        const glm::dquat fine = test::random_precise_rotation(random);
        const auto each = [&](const auto& value) { return std::vector(run.size(), value); };
        const test::FunctionSource source(
            {run.begin(), run.end()}, [&](std::size_t from, std::size_t count, LocalWriter& out) {
                out.set_locals(from, std::vector(count, to));
            });
        switch (random.below(24)) {
            case 0: scene.set_translation(node, to.translation); break;
            case 1: scene.set_rotation(node, to.rotation); break;
            case 2: scene.set_scale(node, to.scale); break;
            case 3: scene.set_local(node, to); break;
            case 4: scene.set_local(node, shear); break;
            case 5: scene.set_precise_translation(node, far); break;
            case 6: scene.set_precise_rotation(node, fine); break;
            case 7: scene.set_translations(run, each(to.translation)); break;
            case 8: scene.set_rotations(run, each(to.rotation)); break;
            case 9: scene.set_scales(run, each(to.scale)); break;
            case 10: scene.set_locals(run, each(to)); break;
            case 11: scene.set_locals(run, each(shear)); break;
            case 12: scene.set_precise_translations(run, each(far)); break;
            case 13: scene.set_precise_rotations(run, each(fine)); break;
            case 14: scene.apply(source); break;
            case 15: scene.set_world(node, shear); break;
            case 16: scene.set_world_position(node, to.translation); break;
            case 17: scene.set_world_poses(run, each(to.translation), each(to.rotation)); break;
            case 18:
                scene.set_world_poses({&node, 1}, {&to.translation, 1}, {&to.rotation, 1});
                break;
            case 19: scene.translate(node, to.translation); break;
            case 20: scene.rotate(node, to.rotation, Space::world); break;
            case 21: scene.look_at(node, to.translation); break;
            case 22: scene.set_precise(node, !scene.precise(node)); break;
            default: scene.set_precise_world_position(node, far);
        }
    }

    void restructure(Hierarchy& scene, test::Random& random) const {
        const Node node = joints_[random.below(joints_.size())];
        const Node other = joints_[random.below(joints_.size())];
        switch (random.below(6)) {
            case 0: scene.destroy(node); break;
            case 1: scene.set_parent(node, other, Keep::world); break;
            case 2: scene.set_parent(node, other); break;
            case 3: scene.set_parent(node, {}); break;
            case 4: scene.set_inherit(node, {.scale = false}); break;
            default:
                // Enough edits that the next update lays the storage out afresh.
                for (std::size_t count = 0; count < joints_.size() + 100; ++count) {
                    scene.destroy(scene.create(count % 2 == 0 ? other : Node{}));
                }
        }
    }

    void roll_back() {
        switch (random_.below(5)) {
            case 0: REQUIRE(saved_.copy_from(scene_)); break;
            case 1:
                REQUIRE(scene_.copy_from(saved_));
                REQUIRE(mirror_.copy_from(saved_));
                break;
            case 2: copy(saved_cast_, casts_[0]); break;
            case 3: copy(casts_[0], saved_cast_); break;
            default:
                REQUIRE(spare_.copy_from(scene_));
                REQUIRE(mirror_.copy_from(scene_));
                std::swap(scene_, spare_);
        }
    }

    void advance(Cast& cast) {
        const double seconds = random_.below(4) / 8.0;
        memory_.grants_left = starved_ ? 0 : test::MeteredAllocator::plenty;
        const Error error = cast.rig.advance(scene_, seconds).error;
        memory_.grants_left = test::MeteredAllocator::plenty;
        REQUIRE((error == Error::none || error == Error::dead_handle));
        for (ModelInstance& model : cast.models) {
            model.advance(mirror_, skeleton_, seconds);
        }
        const auto agrees = [&](Node node) {
            return scene_.local(node) == mirror_.local(node) &&
                   scene_.precise_translation(node) == mirror_.precise_translation(node) &&
                   scene_.precise_rotation(node) == mirror_.precise_rotation(node);
        };
        REQUIRE(std::all_of(joints_.begin(), joints_.end(), agrees));
    }

    void update() {
        for (Hierarchy* scene : {&scene_, &mirror_}) {
            scene->clear_changes();
            scene->update();
        }
        REQUIRE(test::is_sound(scene_));
        REQUIRE(scene_.changes().changed.size() == mirror_.changes().changed.size());
        std::vector<glm::mat4> palette(skin_.joint_count()), worlds = palette;
        for (const Cast& cast : casts_) {
            for (const ModelInstance& model : cast.models) {
                if (model.ended) {
                    continue;
                }
                REQUIRE(cast.rig.write_palettes(scene_, skin_, {&model.handle, 1},
                                                matrix_buffer(palette)));
                REQUIRE(mirror_.write_worlds(model.nodes, matrix_buffer(worlds)));
                for (std::size_t joint = 0; joint < palette.size(); ++joint) {
                    REQUIRE((mirror_.alive(model.nodes[joint])
                                 ? palette[joint] == worlds[joint]
                                 : glm::mat3(palette[joint]) == glm::mat3(0)));
                }
            }
        }
    }

    test::Random random_;
    bool starved_;
    test::MeteredAllocator memory_;
    Hierarchy scene_, spare_, mirror_, saved_;
    Skeleton skeleton_;
    Skin skin_;
    std::array<std::vector<Track>, 4> tracks_;
    std::array<Clip, 4> clips_;
    std::array<Cast, 2> casts_;
    Cast saved_cast_;
    std::vector<Node> joints_;
};

/// Gives out the same addresses again after `rewind`, as a frame's arena does.
class RewindingArena final : public Allocator {
public:
    void rewind() { used_ = 0; }

    void* allocate(std::size_t bytes, std::size_t /*alignment*/) noexcept override {
        const std::size_t first = std::exchange(used_, used_ + bytes / sizeof(Line) + 1);
        return used_ <= lines_.size() ? &lines_[first] : nullptr;
    }
    void deallocate(void* /*memory*/, std::size_t /*bytes*/,
                    std::size_t /*alignment*/) noexcept override {}

private:
    struct alignas(64) Line {
        std::byte bytes[64];
    };

    std::vector<Line> lines_{std::size_t{1} << 17};
    std::size_t used_ = 0;
};

}  // namespace

TEST_CASE("under random edits a rig acts as if each advance wrote every keyed property") {
    const bool starved = GENERATE(false, true);
    std::uint64_t seed = starved ? 1000 : 0;
    for (const InstructionSet set : supported_instruction_sets()) {
        for (const std::size_t joints : {1, 2, 5, 6, 66}) {
            OverrideTester tester(++seed, joints, {.instruction_set = set}, starved);
            for (int step = 0; step < (joints < 10 ? 400 : 80); ++step) {
                INFO(describe(set) << ", seed " << seed << ", step " << step);
                tester.step();
            }
        }
    }
}

TEST_CASE("a finished clip dirties nothing, and an override on it ends at the next advance") {
    RigFixture fixture(chain_of(2));
    fixture.play({.clip = clip_of({slide(0, {0, 1}, {0, 4}), slide(1, {0, 1}, {3, 3})}),
                  .wrap = Wrap::clamp});
    fixture.advance(2);
    fixture.scene.update();
    fixture.scene.clear_changes();
    fixture.advance(1);
    fixture.scene.update();
    CHECK(fixture.scene.changes().changed.empty());

    for (const std::size_t joint : {0, 1}) {
        REQUIRE(fixture.scene.set_translation(fixture.joint(joint), {9, 0, 0}));
        fixture.advance(0);
        CHECK(fixture.x(0) == 4);
        CHECK(fixture.x(1) == 3);
    }
}

TEST_CASE("a rig poses a new copy of its scene that has the address of the last one") {
    RigFixture fixture(chain_of(64));
    const Clip clip = clip_of({slide(0, {0, 8}, {0, 8}), slide(1, {0}, {3})});
    for (int count = 0; count < 200; ++count) {
        fixture.hero = fixture.rig.spawn(fixture.scene);
        fixture.play({.clip = clip});
    }
    test::ThreadExecutor threads;
    RewindingArena arena;
    for (const float time : {1.0F, 2.0F, 3.0F}) {
        arena.rewind();
        Hierarchy copy({.executor = &threads, .allocator = &arena});
        REQUIRE(copy.copy_from(fixture.scene));
        REQUIRE(fixture.rig.advance(copy, 1));
        CHECK(copy.world_position(fixture.joint(1)).x == time + 3);
    }
}

TEST_CASE("a few instances of a huge skeleton are all posed") {
    test::InlineExecutor executor;
    RigFixture fixture(chain_of(5000), {.executor = &executor});
    const Instance other = fixture.rig.spawn(fixture.scene);
    const Layer layer{.clip = clip_of({slide(4999, {0, 2}, {0, 2})})};
    fixture.play(layer);
    REQUIRE(fixture.rig.play(fixture.scene, other, layer));
    fixture.advance(1);
    CHECK(fixture.x(4999) == 1);
    CHECK(fixture.scene.local(fixture.rig.joint(other, 4999)).translation.x == 1);
}

}  // namespace orrery::animation_test
