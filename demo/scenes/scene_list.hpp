#pragma once

#include "framework/scene.hpp"

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace demo {

/// The range of `Settings::count` in a scene that has one.
struct CountRange {
    const char* noun = nullptr;  ///< What is counted, such as "bodies". Null if nothing is.
    std::size_t usual = 0;
    std::size_t most = 0;
};

struct SceneEntry {
    const char* name;
    const char* summary;
    std::unique_ptr<Scene> (*make)(const Settings&);
    CountRange count{};
    bool shows_file = false;     ///< The scene that shows a FILE argument, or a dropped file.
    bool may_take_file = false;  ///< Keeps a file that is given for it, or dropped on it.
    std::span<const char* const> pieces{};  ///< The names of its set pieces.
};

/// In the order of the menu. The first is the default.
std::span<const SceneEntry> scene_list();

/// Throws `std::runtime_error`, listing the names, if there is no such scene.
const SceneEntry& find_scene(std::string_view name);

/// The one that shows a model from a file.
const SceneEntry& file_scene();

/// Throws `std::runtime_error` if the count is too high.
void check_settings(const SceneEntry& entry, const Settings& settings);

/// Builds a scene, with its usual count if `settings` has none. Throws `std::runtime_error` if it
/// cannot be built.
std::unique_ptr<Scene> make_scene(const SceneEntry& entry, Settings settings = {});

}  // namespace demo
