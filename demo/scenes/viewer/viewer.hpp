#pragma once

#include "framework/scene.hpp"
#include "scenes/model_drawing/model_poses.hpp"
#include "scenes/viewer/clip_list.hpp"
#include "scenes/viewer/model_pass.hpp"

#include <orrery/animation/rig.hpp>
#include <orrery/gltf/model.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

namespace demo {

/// A glTF file, or a crowd of copies of it, each out of step with the others. A node above each
/// copy stands it on the ground and scales it to `Viewer::size`, whatever the file's units.
class Viewer final : public Scene {
public:
    static constexpr float size = 2;

    explicit Viewer(const Settings& settings);

    void draw(Canvas& canvas) override;
    void controls() override;
    std::string name_of(orrery::Node node) const override;
    void release(orrery::Node node) override;
    bool drives_scales() const override { return true; }
    std::shared_ptr<Trial> make_trial() const override;
    bool takes_clips_of(const std::filesystem::path& file) const override;

    /// Fades every copy to one of `clips`, or else to the rest pose.
    void choose_clip(std::optional<std::size_t> clip, double fade_seconds = 0.3);
    std::optional<std::size_t> clip() const { return clip_; }

    const ClipList& clips() const { return clips_; }
    ModelParts& parts() { return parts_; }

    /// As the last `draw` left them, the nearest copy first.
    const ModelPoses& poses() const { return poses_; }

private:
    struct Copy {
        orrery::Node stand;
        orrery::Instance instance;
    };

    /// A copy that is on screen.
    struct VisibleCopy {
        float pixels;
        const Copy* copy;
    };

    void play(double seconds, const Input& input) override;
    void add_copy();
    glm::vec3 measure();
    void arrange(std::size_t count);
    void find_visible(const View& view);
    void clip_controls();

    orrery::gltf::Model model_;
    ModelParts parts_;
    ClipList clips_;
    ModelPoses poses_;
    ModelPass pass_;
    orrery::Rig rig_;
    std::vector<Copy> copies_;
    std::optional<std::size_t> clip_;
    std::uint32_t seed_;
    glm::vec3 middle_{0};  ///< The middle of the model, in the file's space.
    bool show_mesh_ = true;
    bool show_skeleton_ = false;
    bool wants_clips_ = false;  ///< Of the next file that is dropped.
    std::array<char, 64> clip_filter_{};
    std::vector<orrery::Node> stands_;         ///< Those of `copies_`, as `cull` takes them.
    std::vector<orrery::BoundingBox> bounds_;  ///< In the file's space.
    std::vector<std::uint32_t> visible_places_;
    std::vector<VisibleCopy> visible_copies_;
    std::vector<orrery::Instance> visible_;
};

}  // namespace demo
