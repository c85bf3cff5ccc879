#pragma once

#include "scenes/scene_list.hpp"

#include <glm/vec2.hpp>

#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace demo {

struct CommandLine {
    const SceneEntry* scene = &scene_list().front();
    Settings settings{};
    glm::ivec2 size{1280, 720};
    std::optional<int> samples{};  ///< By default 4 on a GPU, and 1 on a software renderer.
    bool show_ui = true;
    double start_time = 0;  ///< The seconds to play before the first frame.
    std::optional<int> frames{};
    std::filesystem::path screenshot{};
    std::string help{};  ///< The help or the version, if asked for; then nothing else is done.
};

/// `arguments` start with the program's name. Throws `std::runtime_error`, naming what is wrong.
CommandLine parse_command_line(std::span<const char* const> arguments);

/// Reads UTF-8, which is what the command line and SDL give, whatever the system's own encoding.
std::filesystem::path to_path(std::string_view text);

}  // namespace demo
