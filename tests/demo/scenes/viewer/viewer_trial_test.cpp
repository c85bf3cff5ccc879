#include "demo/trials/trial_checks.hpp"
#include "framework/canvas.hpp"
#include "scenes/viewer/viewer.hpp"
#include "support/shared.hpp"

namespace demo {
namespace {

TEST_CASE("a model's trial writes the viewer's own palettes, by every method", "[shared]") {
    const auto file = orrery::test::find_shared(
        GENERATE("gltf/Fox.glb", "gltf/kaykit_knight.glb", "gltf/mannequiny.glb"));
    if (!file) {
        return;
    }
    Viewer viewer({.count = 1, .file = *file});
    const std::shared_ptr<Trial> trial = viewer.make_trial();
    for (const std::size_t clip : {0, 2}) {
        INFO(file->filename() << ", clip " << clip);
        viewer.choose_clip(clip, 0);
        viewer.advance(0.21);
        // The benchmarks allow as much for nlerp. A round starts one frame on.
        const FrameOutput output = check_round(*trial, view_of(viewer), 0.02, 2);
        viewer.advance(3.0 / 60);
        Canvas canvas;
        canvas.begin(view_of(viewer));
        viewer.draw(canvas);

        const std::vector<glm::mat3x4>& drawn = viewer.poses().palettes;
        REQUIRE(output.matrices.size() == drawn.size());
        float worst = 0;
        for (std::size_t entry = 0; entry < drawn.size(); ++entry) {
            worst = std::max(
                worst, matrix_gap(output.matrices[entry], glm::transpose(glm::mat4(drawn[entry]))));
        }
        CHECK(output.visible.size() == 1);
        CHECK(worst < 1e-5F);
    }
}

}  // namespace
}  // namespace demo
