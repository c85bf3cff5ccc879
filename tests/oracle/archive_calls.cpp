// Saving a `RandomCallTester`'s scene and loading it again. The twin is never loaded, so every
// later call shows whether the archive held all that matters.
#include "oracle/random_call_tester.hpp"

#include <orrery/archive.hpp>

namespace orrery::test {

void RandomCallTester::reload() {
    const auto bytes = orrery::save(scene_);

    // The twin is not told of the switches.
    Hierarchy all_enabled({.threads = 1});
    all_enabled.copy_from(scene_);
    for (const Node node : model_.living) {
        all_enabled.set_enabled(node, true);
    }
    expect(*orrery::save(all_enabled) == *orrery::save(twin_),
           "an archive depends on the edits alone");

    if (!attempt_on_scene({}, [&](Hierarchy& scene) { return load(scene, *bytes); })) {
        return;
    }
    expect(*orrery::save(scene_) == *bytes, "a loaded scene saves to the same bytes");
    model_.restored = true;
    for (const Node node : model_.living) {
        model_[node].pending = model_[node].active ? Change::no : Change::yes;
        model_[node].listed = model_[node].active ? Change::yes : Change::no;
        model_[node].drawn.reset();
        model_[node].last_world = twin_.world(node);
    }
}

}  // namespace orrery::test
