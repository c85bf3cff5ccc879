#include "characters/character_cases.hpp"

#include "suite/counting_allocator.hpp"
#include "suite/loaded_scene.hpp"

#include <stdexcept>

namespace bench {
namespace {

MakeCrowd plain_crowd(const Character& character, Turn turn, std::size_t threads = 1) {
    return [&character, turn, threads](std::span<const Local> anchors) {
        return make_plain_crowd(character.data, anchors, turn, threads);
    };
}

MakeCrowd rig_crowd(const Character& character, InstanceKind kind,
                    const orrery::Options& options = {.threads = 1}) {
    return [&character, kind, options](std::span<const Local> anchors) {
        return std::make_unique<RigCrowd>(character, anchors, kind, options);
    };
}

Workload crowd_workload(const Character& character, std::size_t count, Playlist playlist,
                        const MakeCrowd& timed, const MakeCrowd& reference, double tolerance) {
    const auto driver = std::make_shared<CrowdDriver>(character, playlist, timed, count);
    const auto joints = static_cast<double>(character.skeleton.joint_count());
    return {.frame = [driver] { driver->run_frame(); },
            .check = [=] { driver->check(reference, tolerance); },
            .end =
                [joints](Counters& counters) {
                    counters["ns_per_joint"] = counters.at("ns_per_item") / joints;
                },
            .items = count};
}

Workload advance_and_update(const Character& character, std::size_t count, bool finished) {
    const auto crowd = playing_crowd(character, count, InstanceKind::ordinary);
    if (finished) {
        const orrery::Clip& clip = character.clips.front();
        for (const orrery::Instance instance : crowd->instances) {
            require(crowd->rig.play(crowd->scene, instance,
                                    {.clip = clip, .wrap = orrery::Wrap::clamp}));
        }
        require(crowd->rig.advance(crowd->scene, 2 * clip.duration()));
        crowd->scene.update();
    }
    return {.frame =
                [crowd, finished] {
                    require(crowd->rig.advance(crowd->scene, frame_seconds));
                    require_updated(crowd->scene.update(),
                                    finished ? 0 : crowd->scene.size() - crowd->rig.size());
                },
            .items = count};
}

}  // namespace

std::shared_ptr<RigCrowd> playing_crowd(const Character& character, std::size_t count,
                                        InstanceKind kind, const orrery::Options& options) {
    const auto driver = std::make_shared<CrowdDriver>(character, Playlist::one_clip,
                                                      rig_crowd(character, kind, options), count);
    return {driver, &dynamic_cast<RigCrowd&>(driver->crowd())};
}

CrowdSpec humanoid_crowd(std::size_t count, Keys keys) {
    return {"humanoid", count,
            [keys](GroupCache& cache) -> const Character& {
                return cache.get("humanoid " + std::to_string(static_cast<int>(keys)),
                                 [&] { return std::make_shared<Character>(humanoid(keys)); });
            },
            0.02};
}

std::vector<FrameSpec> crowd_frames(const std::string& work, const CrowdSpec& crowd,
                                    Playlist playlist) {
    const FrameSpec plain{{work, crowd.shape, crowd.count, "plain"},
                          [=](GroupCache& cache, const orrery::Options& options) {
                              const Character& character = crowd.character(cache);
                              return crowd_workload(
                                  character, crowd.count, playlist,
                                  plain_crowd(character, Turn::nlerp, options.threads),
                                  rig_crowd(character, InstanceKind::ordinary),
                                  crowd.nlerp_tolerance);
                          }};
    const auto instances = [&](const char* who, InstanceKind kind) {
        const auto make = [=](GroupCache& cache, const orrery::Options& options) {
            const Character& character = crowd.character(cache);
            return crowd_workload(character, crowd.count, playlist,
                                  rig_crowd(character, kind, options),
                                  plain_crowd(character, Turn::slerp), slerp_tolerance);
        };
        return FrameSpec{{work, crowd.shape, crowd.count, who}, make, plain.label.name()};
    };
    return {plain, instances("orrery", InstanceKind::ordinary),
            instances("compact", InstanceKind::compact)};
}

std::vector<FrameSpec> library_frames(const CrowdSpec& crowd, std::size_t copies) {
    const auto library = [=](GroupCache& cache, bool compressed) -> const Character& {
        return cache.get(
            "library " + std::to_string(copies) + (compressed ? " compressed" : ""), [&] {
                auto own = std::make_shared<Character>(crowd.character(cache));
                const std::vector<orrery::Clip> clips = std::exchange(own->clips, {});
                for (std::size_t i = 0; i < copies * clips.size(); ++i) {
                    const orrery::Clip& clip =
                        i < clips.size() ? clips[i] : own->clips[i - clips.size()];
                    own->clips.push_back(value_of(compressed && i < clips.size()
                                                      ? clip.compressed(own->skeleton, 1e-3F)
                                                      : clip.named_after(own->skeleton)));
                }
                return own;
            });
    };
    std::vector<FrameSpec> frames;
    for (const bool compressed : {false, true}) {
        const auto make = [=](GroupCache& cache, const orrery::Options& options) {
            const Character& character = library(cache, compressed);
            // A small skeleton turns far within that distance, and a blend magnifies an error.
            Workload work = crowd_workload(character, crowd.count, Playlist::mixed,
                                           rig_crowd(character, InstanceKind::compact, options),
                                           rig_crowd(library(cache, false), InstanceKind::ordinary),
                                           compressed ? crowd.nlerp_tolerance / 2 : 0);
            work.end = [&character, copies](Counters& counters) {
                counters["first_clip_bytes"] = static_cast<double>(character.clips[0].byte_count());
                for (const orrery::Clip& clip :
                     std::span(character.clips).first(character.clips.size() / copies)) {
                    counters["clip_bytes"] += static_cast<double>(clip.byte_count());
                }
            };
            return work;
        };
        const Label label{"animate-copies:" + std::to_string(copies), crowd.shape, crowd.count,
                          compressed ? "compressed" : "compact"};
        frames.push_back({label, make, compressed ? frames[0].label.name() : ""});
    }
    return frames;
}

FrameSpec held_to(FrameSpec frame, orrery::InstructionSet set) {
    frame.label.who += std::string(":") + describe(set);
    frame.make = [set, make = frame.make](GroupCache& cache, orrery::Options options) {
        options.instruction_set = set;
        return make(cache, options);
    };
    return frame;
}

std::vector<Case> finished_cases(const CrowdSpec& crowd) {
    const auto make = [&](bool finished) {
        return [=](GroupCache& cache) {
            return advance_and_update(crowd.character(cache), crowd.count, finished);
        };
    };
    const Label playing{"animate-playing", crowd.shape, crowd.count};
    return {{playing, make(false)},
            {{"animate-finished", crowd.shape, crowd.count}, make(true), playing.name()}};
}

Case unseen_case(const CrowdSpec& crowd) {
    const auto make = [=](GroupCache& cache) {
        const auto unseen =
            playing_crowd(crowd.character(cache), crowd.count, InstanceKind::compact);
        const auto clock = [unseen] { return unseen->rig.time(unseen->instances.back()); };
        return Workload{
            .frame = [unseen] { require(unseen->rig.advance(unseen->scene, frame_seconds)); },
            .check =
                [clock, start = clock()] {
                    if (clock() == start) {
                        throw std::runtime_error("the clocks stand still");
                    }
                },
            .items = crowd.count};
    };
    return {{"animate-unseen", crowd.shape, crowd.count, "compact"}, make};
}

Case compact_memory_case(const CrowdSpec& crowd) {
    const auto make = [=](GroupCache& cache) {
        const Character& character = crowd.character(cache);
        const auto held = std::make_shared<std::size_t>();
        const auto count_bytes = [=, &character] {
            CountingAllocator allocator;
            const auto counted = playing_crowd(character, crowd.count, InstanceKind::compact,
                                               {.allocator = &allocator});
            require(counted->rig.advance(counted->scene, frame_seconds));
            counted->scene.update();
            *held = allocator.held;
        };
        return Workload{.frame = count_bytes,
                        .end =
                            [=](Counters& counters) {
                                counters["bytes_per_instance"] =
                                    static_cast<double>(*held) / static_cast<double>(crowd.count);
                            },
                        .items = crowd.count};
    };
    return {.label = {"animate-memory", crowd.shape, crowd.count, "compact"},
            .make = make,
            .frames = 1,
            .rounds = 1};
}

}  // namespace bench
