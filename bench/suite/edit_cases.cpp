#include "suite/edit_cases.hpp"

#include "suite/editor.hpp"

#include <sstream>
#include <stdexcept>
#include <utility>

namespace bench {
namespace {

constexpr std::size_t churn_frames = 300;

// What a frame does. `edit` and `undo` are each followed by an update.
struct EditSteps {
    void (Editor::*pick)() = &Editor::pick_leaves;
    std::function<void(Editor&)> edit{};
    std::function<void(Editor&)> undo{};  // Not timed.
    std::size_t updated_per_pick = 1;
};

// Repeats the steps on a scene of its own.
class EditLoop {
public:
    EditLoop(const orrery::shapes::Shape& shape, EditSteps steps)
        : editor_(shape), steps_(std::move(steps)) {}

    std::size_t picks() const {
        return steps_.pick == &Editor::pick_roots ? editor_.root_batch() : editor_.leaf_batch();
    }

    LoadedScene& scene() { return editor_.scene(); }

    void prepare() {
        if (std::exchange(started_, true) && steps_.undo) {
            steps_.undo(editor_);
            scene().hierarchy.update();
        }
        (editor_.*steps_.pick)();
    }

    void frame() {
        steps_.edit(editor_);
        require_updated(scene().hierarchy.update(), picks() * steps_.updated_per_pick);
    }

private:
    Editor editor_;
    EditSteps steps_;
    bool started_ = false;
};

EditSteps reparenting(orrery::Keep keep) {
    return {.edit = [keep](Editor& editor) { editor.reparent(keep); }};
}

EditSteps creating(void (Editor::*pick)()) {
    return {.pick = pick, .edit = &Editor::add_leaves, .undo = &Editor::destroy_added};
}

EditSteps destroying(void (Editor::*pick)(), void (Editor::*undo)()) {
    return {.pick = pick, .edit = &Editor::destroy, .undo = undo, .updated_per_pick = 0};
}

Case edit_case(const std::string& work, const SceneSpec& spec, const EditSteps& steps) {
    return {.label = spec.label(work),
            .make =
                [=](GroupCache& cache) {
                    const auto loop = std::make_shared<EditLoop>(spec.shape(cache), steps);
                    return Workload{.prepare = [loop] { loop->prepare(); },
                                    .frame = [loop] { loop->frame(); },
                                    .items = loop->picks()};
                },
            .baseline = spec.label("update").name()};
}

Case churn_case(const std::string& work, const SceneSpec& spec, const EditSteps& steps) {
    Case churn = edit_case(work, spec, steps);
    churn.make = [make_fresh = churn.make](GroupCache& cache) {
        // Each round has a scene of its own.
        const auto fresh = std::make_shared<Workload>(make_fresh(cache));
        return Workload{.begin =
                            [=, &cache] {
                                if (!fresh->frame) {
                                    *fresh = make_fresh(cache);
                                }
                            },
                        .prepare = [fresh] { fresh->prepare(); },
                        .frame = [fresh] { fresh->frame(); },
                        .end = [fresh](Counters&) { *fresh = {}; },
                        .items = fresh->items};
    };
    churn.frames = churn_frames;
    churn.rounds = 3;
    return churn;
}

Workload churned_update(GroupCache& cache, const SceneSpec& spec) {
    const auto loop =
        std::make_shared<EditLoop>(spec.shape(cache), reparenting(orrery::Keep::local));
    for (std::size_t frame = 0; frame < churn_frames; ++frame) {
        loop->prepare();
        loop->frame();
    }
    const auto places = std::make_shared<std::array<std::vector<Vector>, 2>>();
    places->front().resize(loop->scene().roots.size(), {1, 2, 3});
    places->back().resize(loop->scene().roots.size(), {4, 5, 6});
    return {.frame =
                [loop, places] {
                    std::swap(places->front(), places->back());
                    loop->scene().set_root_translations(places->front());
                    loop->scene().update();
                },
            .items = spec.nodes()};
}

Workload moving_share(GroupCache& cache, const SceneSpec& spec, double share, bool of_roots) {
    Editor& editor = cache.get("mover " + spec.name(),
                               [&] { return std::make_shared<Editor>(spec.shape(cache)); });
    const auto updated = std::make_shared<std::size_t>();
    return {.prepare =
                [=, &editor] {
                    editor.pick_share(share, of_roots);
                    editor.move();
                },
            .frame =
                [updated, &editor] {
                    *updated = editor.scene().hierarchy.update().nodes_updated;
                    if (*updated == 0) {
                        throw std::runtime_error("nodes were moved, but none was updated");
                    }
                },
            .end =
                [updated, nodes = static_cast<double>(spec.nodes())](Counters& counters) {
                    counters["updated_share"] = static_cast<double>(*updated) / nodes;
                },
            .items = spec.nodes()};
}

}  // namespace

std::vector<Case> share_cases(const SceneSpec& spec, const std::vector<double>& percentages) {
    std::vector<Case> cases;
    for (const bool of_roots : {false, true}) {
        for (const double percentage : percentages) {
            std::ostringstream work;
            work << (of_roots ? "move-roots:" : "move-nodes:") << percentage;
            cases.push_back({.label = spec.label(work.str()),
                             .make =
                                 [=](GroupCache& cache) {
                                     return moving_share(cache, spec, percentage / 100, of_roots);
                                 },
                             .baseline = spec.label("update").name()});
        }
    }
    return cases;
}

std::vector<Case> edit_cases(const SceneSpec& crowd) {
    constexpr std::size_t joints = orrery::shapes::humanoid_joints;
    return {
        edit_case("move-leaves", crowd, {.edit = &Editor::move}),
        edit_case("reparent-leaves", crowd, reparenting(orrery::Keep::local)),
        edit_case("reparent-keep-world", crowd, reparenting(orrery::Keep::world)),
        edit_case("create-leaves", crowd, creating(&Editor::pick_leaves)),
        edit_case("destroy-leaves", crowd, destroying(&Editor::pick_leaves, &Editor::create)),
        edit_case("reparent-characters", crowd,
                  {.pick = &Editor::pick_roots,
                   .edit = &Editor::mount,
                   .undo = &Editor::dismount,
                   .updated_per_pick = joints}),
        edit_case("clone-characters", crowd,
                  {.pick = &Editor::pick_roots,
                   .edit = &Editor::add_clones,
                   .undo = &Editor::destroy_added,
                   .updated_per_pick = joints}),
        edit_case("destroy-characters", crowd, destroying(&Editor::pick_roots, &Editor::clone)),
    };
}

std::vector<Case> churn_cases(const SceneSpec& crowd) {
    const auto respawn = [](Editor& editor) {
        editor.destroy();
        editor.create();
    };
    return {
        churn_case("churn-reparent", crowd, reparenting(orrery::Keep::local)),
        churn_case("churn-respawn", crowd, {.edit = respawn}),
        {.label = crowd.label("churned-update"),
         .make = [=](GroupCache& cache) { return churned_update(cache, crowd); },
         .baseline = crowd.label("update").name()},
    };
}

std::vector<Case> sibling_cases(const SceneSpec& siblings) {
    std::vector cases{edit_case("create-siblings", siblings, creating(&Editor::pick_run_of_leaves)),
                      edit_case("destroy-siblings", siblings,
                                destroying(&Editor::pick_run_of_leaves, &Editor::create))};
    for (Case& entry : cases) {
        entry.baseline.clear();
    }
    return cases;
}

}  // namespace bench
