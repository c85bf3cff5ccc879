#include "frames/frame_plan.hpp"

#include "characters/game_frames.hpp"
#include "characters/gameplay_cases.hpp"
#include "frames/hierarchy_frames.hpp"
#include "frames/scaling_cases.hpp"
#include "frames/scene_frames.hpp"
#include "suite/update_cases.hpp"

#include <algorithm>

namespace bench {
namespace {

void add_timed(PlanBuilder& plan, const std::vector<FrameSpec>& frames) {
    for (const FrameSpec& frame : frames) {
        for (const std::size_t threads : plan.main_threads()) {
            plan.add(frame_case(frame, threads));
        }
    }
}

// In a group of their own, so that their scenes are freed at once.
void add_serial(PlanBuilder& plan, const std::vector<FrameSpec>& frames) {
    const Label& label = frames.front().label;
    plan.open_group("serial-" + label.work + '/' + label.shape + '/' + std::to_string(label.nodes));
    for (const FrameSpec& frame : frames) {
        if (frame.label.who != "plain") {
            plan.add(serial_case(frame, 64));
        }
    }
}

std::size_t characters_within(const PlanBuilder& plan, std::size_t count, std::size_t nodes_each) {
    return std::clamp<std::size_t>(plan.options.max_nodes / nodes_each, 1, count);
}

void add_crowd(PlanBuilder& plan, const CrowdSpec& crowd) {
    plan.open_group(crowd.shape + '/' + std::to_string(crowd.count));
    for (const bool ticks : {false, true}) {
        const std::vector<FrameSpec> game = game_frames(crowd, ticks);
        add_timed(plan, game);
        if (orrery::supported_instruction_sets().back() == orrery::InstructionSet::avx512) {
            add_timed(plan, {held_to(game[0], orrery::InstructionSet::avx2),
                             held_to(game[1], orrery::InstructionSet::avx2)});
        }
    }
    add_timed(plan, crowd_frames("animate", crowd, Playlist::one_clip));
    add_timed(plan, crowd_frames("animate-mixed", crowd, Playlist::mixed));
    for (const std::size_t copies : {std::size_t{1}, crowd.count / 16 + 2}) {
        for (const FrameSpec& frame : library_frames(crowd, copies)) {
            plan.add(frame_case(frame));
        }
    }
}

void plan_humanoids(PlanBuilder& plan, const CrowdSpec& seen) {
    const std::size_t joints = humanoid().skeleton.joint_count();
    add_crowd(plan, seen);
    for (const auto& [work, keys] : {std::pair{"animate-timelines", Keys::many_timelines},
                                     {"animate-step", Keys::step},
                                     {"animate-cubic", Keys::cubic}}) {
        add_timed(plan, crowd_frames(work, humanoid_crowd(seen.count, keys), Playlist::one_clip));
    }
    for (const FrameSpec& frame : gameplay_frames(seen)) {
        plan.add(frame_case(frame));
    }
    plan.add(finished_cases(humanoid_crowd(characters_within(plan, finished_characters, joints))));
    const CrowdSpec unseen = humanoid_crowd(characters_within(plan, unseen_characters, 1));
    plan.add(unseen_case(unseen));
    plan.add(compact_memory_case(unseen));

    add_serial(plan, game_frames(seen, false));
    add_serial(plan, game_frames(seen, true));
}

// Such as "gltf:Fox:2"; or "gltf", for the one file that is given without a clip.
std::string shape_of(const CharacterFile& file) {
    std::string shape = "gltf";
    if (!file.clip.empty()) {
        shape += ':' + file.path.stem().string() + ':' + file.clip;
    }
    std::replace(shape.begin(), shape.end(), '/', '-');
    return shape;
}

void plan_scenes(PlanBuilder& plan) {
    using Kind = SceneSpec::Kind;
    const SceneSpec galaxy = plan.open(Kind::orbits, standard);
    add_timed(plan, spin_frames(galaxy));
    add_timed(plan, locals_frames(galaxy));
    const SceneSpec crowd = plan.open(Kind::crowd, standard);
    add_timed(plan, locals_frames(crowd));
    plan.add(frame_case(new_forest_frame(crowd)));
    add_timed(plan, {mirror_frame(crowd), snapshot_frame(crowd)});
    for (const std::size_t links : ragdoll_links) {
        const SceneSpec ragdolls = plan.open(plan.capped(Kind::ragdolls, standard, links));
        plan.add({update_case(ragdolls, flat_peer(1)), update_case(ragdolls, orrery_peer(1))});
        add_timed(plan, {poses_frame(ragdolls), inherit_frame(ragdolls)});
    }

    add_serial(plan, spin_frames(galaxy));
    add_serial(plan, locals_frames(crowd));
    for (const std::size_t nodes : {standard, million}) {
        add_serial(plan, {update_frame(plan.capped(Kind::crowd, nodes))});
        add_serial(plan, {mirror_frame(plan.capped(Kind::crowd, nodes))});
        add_serial(plan, {poses_frame(plan.capped(Kind::ragdolls, nodes, ragdoll_links.front()))});
        add_serial(plan, {snapshot_frame(plan.capped(Kind::crowd, nodes))});
    }
}

// Sleep is most of the time that these take, so only `--full` has many sizes and rounds.
void plan_paced(PlanBuilder& plan) {
    using Kind = SceneSpec::Kind;
    const bool full = plan.options.full;
    for (const std::size_t nodes :
         full ? powers(4096, 2, million) : Counts{4096, 16'384, 32'768, standard, 4 * standard}) {
        const SceneSpec galaxy = plan.capped(Kind::orbits, nodes);
        plan.open_group("paced/" + std::to_string(galaxy.nodes()));
        for (const FrameSpec& frame :
             {spin_frames(galaxy).front(), update_frame(plan.capped(Kind::crowd, nodes))}) {
            for (const std::size_t threads : plan.main_threads()) {
                Case paced = paced_case(frame, threads);
                paced.rounds = full ? 0 : 5;
                plan.add(paced);
            }
        }
    }
}

}  // namespace

std::vector<CrowdSpec> crowds_of(const PlanBuilder& plan) {
    std::vector crowds{humanoid_crowd(
        characters_within(plan, seen_characters, humanoid().skeleton.joint_count()))};
    std::set<std::string> shapes;
    for (const CharacterFile& file : plan.options.characters) {
        const auto loaded = std::make_shared<Character>(load_character(file));
        std::string shape = shape_of(file);
        while (!shapes.insert(shape).second) {
            shape += '+';
        }
        crowds.push_back({shape,
                          characters_within(plan, seen_characters, loaded->skeleton.joint_count()),
                          [loaded](GroupCache&) -> const Character& { return *loaded; }});
    }
    return crowds;
}

void plan_frames(PlanBuilder& plan, const std::vector<CrowdSpec>& crowds) {
    plan_humanoids(plan, crowds.front());
    for (const CrowdSpec& crowd : std::span(crowds).subspan(1)) {
        add_crowd(plan, crowd);
    }
    plan_scenes(plan);
    plan_paced(plan);
}

}  // namespace bench
