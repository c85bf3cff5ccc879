#pragma once

#include "framework/camera.hpp"
#include "framework/input.hpp"
#include "framework/timings.hpp"

#include <orrery/hierarchy.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace demo {

class Canvas;
class Trial;

/// What a scene is built from. Changing any field but `threads` builds the scene again.
struct Settings {
    std::size_t count = 0;    ///< Of bodies, figures or copies. `make_scene` fills in a default.
    std::size_t threads = 0;  ///< 0 is every core.
    std::uint32_t seed = 1;
    std::size_t piece = 0;  ///< A position in `SceneEntry::pieces`.
    std::filesystem::path file{};
    std::vector<std::filesystem::path> clip_files{};  ///< With more clips for that file.
    bool block_figures = false;  ///< The crowd is not to be made of that file's character.
};

/// The job system of every hierarchy in the demo, for a platform that has no oneTBB.
inline orrery::Executor* shared_executor = nullptr;

/// A line of the help on screen.
struct KeyHelp {
    const char* keys;
    const char* meaning;
};

/// A hierarchy and the logic that moves it. It needs no window and no OpenGL, so tests run it as
/// the application does:
///
///     scene.advance(1.0 / 60);
///     scene.draw(canvas);
///
/// Between frames the inspector may give any node another parent or any finite local, even a scale
/// of zero. The inspector creates and destroys no nodes, but when the scene destroys a node,
/// whatever the user put under it is destroyed too. So a scene must keep working when any of its
/// own edits is refused. A constructor that cannot do its job throws `std::runtime_error`, with a
/// message for the user.
class Scene {
public:
    explicit Scene(const Settings& settings);
    virtual ~Scene() = default;
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;

    /// One frame: `play`, the camera, then `update`. The scene moves on by `seconds`, which is 0
    /// while it is paused, and the camera by `real_seconds`.
    void advance(double seconds, const Input& input, double real_seconds);
    void advance(double seconds, const Input& input = {}) { advance(seconds, input, seconds); }

    /// Lists what to draw. Worlds are up to date.
    virtual void draw(Canvas& canvas) = 0;

    /// The scene's own Dear ImGui widgets, inside a panel about 18 ems wide.
    virtual void controls() {}

    virtual std::span<const KeyHelp> keys() const { return {}; }

    /// The left button has gone down. True takes the drag from the camera.
    virtual bool grab(const Pointer& /*pointer*/) { return false; }

    /// A click of the left or, if `secondary`, the right button. True keeps it from selecting.
    virtual bool click(const Pointer& /*pointer*/, bool /*secondary*/) { return false; }

    /// The name that the inspector shows. By default, the one that `set_name` gave the node.
    virtual std::string name_of(orrery::Node node) const;

    /// The user has placed `node` by hand: stop driving it, where that can be done.
    virtual void release(orrery::Node /*node*/) {}

    /// Whether the scene writes scales too, so that a node scaled by hand must be released.
    virtual bool drives_scales() const { return false; }

    /// Whether a dropped file is to join `Settings::clip_files`, rather than be the new model.
    virtual bool takes_clips_of(const std::filesystem::path& /*file*/) const { return false; }

    /// The user has clicked on `node`, or asked to follow it.
    virtual void follow(orrery::Node node) { camera.follow(node); }

    /// Where `node` is drawn, for the camera. A scene that interpolates overrides it.
    virtual glm::dvec3 position_of(orrery::Node node) const;

    /// For timing Orrery against the baselines; see trials/trial.hpp. It may keep a reference to
    /// the scene. Null by default.
    virtual std::shared_ptr<Trial> make_trial() const { return nullptr; }

    /// A step with which every frame does the same work, such as one tick.
    virtual double even_step() const { return 1.0 / 60; }

    /// The seconds played so far. During `play` it includes the current step.
    double time() const { return time_; }

    orrery::Hierarchy hierarchy;  ///< Its refusal handler is silent: check each status.
    Camera camera;
    Timings timings;                    ///< Of the current frame.
    std::size_t nodes_updated = 0;      ///< In the current frame.
    std::vector<std::string> warnings;  ///< Shown in the panel, and printed once on loading.

    /// Set to the name of another scene, to have it take this one's place after the frame.
    const char* successor = nullptr;

    /// Set it to have this scene built again after the frame.
    std::optional<Settings> new_settings;

protected:
    /// Edits the hierarchy, with a `Stopwatch` on `timings.simulation` or `timings.animation`.
    virtual void play(double seconds, const Input& input) = 0;

    /// Runs between the camera's move and the frame's last `update`. A scene that moves the origin
    /// does so here.
    virtual void after_camera() {}

    /// `Hierarchy::update`, timed and counted, for a scene that needs more than one in a frame.
    void update();

    /// Names a node, through its user value, and returns it.
    orrery::Node set_name(orrery::Node node, std::string name);

private:
    double time_ = 0;
    std::vector<std::string> names_;
};

}  // namespace demo
