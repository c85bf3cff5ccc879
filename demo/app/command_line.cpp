#include "app/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <charconv>
#include <limits>
#include <sstream>
#include <stdexcept>

namespace demo {
namespace {

/// Takes decimal digits alone, so that "-1" and "010" cannot be read as something else.
std::optional<std::uint64_t> whole_number(std::string_view text, std::uint64_t least,
                                          std::uint64_t most) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || value < least || value > most) {
        return std::nullopt;
    }
    return value;
}

/// `where` follows the range in the message.
std::uint64_t parse_number(const std::string& flag, const std::string& text, std::uint64_t least,
                           std::uint64_t most, const std::string& where = {}) {
    if (const std::optional<std::uint64_t> value = whole_number(text, least, most)) {
        return *value;
    }
    throw std::runtime_error(flag + " takes a whole number from " + std::to_string(least) + " to " +
                             std::to_string(most) + where + ", not '" + text + "'");
}

template <class Number, class Target>
void add_number(CLI::App& app, const std::string& flag, Target& target, Number least, Number most,
                const std::string& help) {
    const auto read = [=, &target](const std::string& text) {
        target = static_cast<Number>(parse_number(flag, text, least, most));
    };
    app.add_option_function<std::string>(flag, read, help)->type_name("N");
}

glm::ivec2 parse_size(std::string_view text) {
    if (const std::size_t cross = text.find_first_of("xX"); cross != std::string_view::npos) {
        const auto width = whole_number(text.substr(0, cross), 64, 8192);
        const auto height = whole_number(text.substr(cross + 1), 64, 8192);
        if (width && height) {
            return {*width, *height};
        }
    }
    throw std::runtime_error(
        "--size takes a width and a height from 64 to 8192, such as 1280x720, "
        "not '" +
        std::string(text) + "'");
}

double parse_start_time(const std::string& text) {
    std::istringstream stream(text);
    if (double seconds = 0; stream >> seconds && stream.eof() && seconds >= 0 && seconds <= 3600) {
        return seconds;
    }
    throw std::runtime_error("--start-time takes seconds from 0 to 3600, not '" + text + "'");
}

std::filesystem::path parse_screenshot(const std::string& text) {
    std::filesystem::path path = to_path(text);
    if (path.extension() != ".png" && path.extension() != ".PNG") {
        throw std::runtime_error("--screenshot takes a name that ends in .png, not '" + text + "'");
    }
    if (std::error_code ignored;
        path.has_parent_path() && !is_directory(path.parent_path(), ignored)) {
        throw std::runtime_error("--screenshot: the folder of '" + text + "' does not exist");
    }
    return path;
}

/// Chooses the scene, and refuses a file or a count that the scene does not take.
void choose_scene(CommandLine& line, const std::optional<std::string>& name,
                  const std::optional<std::string>& count) {
    const std::filesystem::path& file = line.settings.file;
    if (name) {
        line.scene = &find_scene(*name);
    } else if (!file.empty()) {
        line.scene = &file_scene();
    }
    const std::string scene = "the " + std::string(line.scene->name) + " scene";
    if (!file.empty() && !line.scene->shows_file && !line.scene->may_take_file) {
        throw std::runtime_error(scene + " takes no file");
    }
    if (!line.settings.clip_files.empty() && file.empty()) {
        throw std::runtime_error("--clips needs a model's FILE to play them on");
    }
    line.settings.block_figures = !line.scene->may_take_file;
    if (count && line.scene->count.noun == nullptr) {
        throw std::runtime_error(scene + " takes no --count");
    }
    if (count) {
        line.settings.count = static_cast<std::size_t>(
            parse_number("--count", *count, 1, line.scene->count.most, " in " + scene));
    }
    check_settings(*line.scene, line.settings);
}

void choose_piece(CommandLine& line, const std::string& name) {
    const std::span<const char* const> pieces = line.scene->pieces;
    line.settings.piece =
        static_cast<std::size_t>(std::find(pieces.begin(), pieces.end(), name) - pieces.begin());
    std::string names;
    for (const char* piece : pieces) {
        names += (names.empty() ? ": choose from " : ", ") + std::string(piece);
    }
    if (line.settings.piece == pieces.size()) {
        throw std::runtime_error("the " + std::string(line.scene->name) +
                                 " scene has no set piece named '" + name + "'" +
                                 (names.empty() ? ": add --scene crowd" : names));
    }
}

std::string list_scenes() {
    std::string text = "Scenes:\n";
    for (const SceneEntry& entry : scene_list()) {
        std::string name = std::string("  ") + entry.name;
        name.resize(14, ' ');
        text += name + entry.summary + "\n";
    }
    return text + "\nWith no display it renders off screen, and saves a picture.";
}

}  // namespace

std::filesystem::path to_path(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

CommandLine parse_command_line(std::span<const char* const> arguments) {
    CommandLine line;
    Settings& settings = line.settings;
    std::optional<std::string> scene_name, piece;
    std::optional<std::string> count;  // Its range depends on the scene.

    CLI::App app("Orrery's demo: transform hierarchies to watch, and to take apart.",
                 "orrery-demo");
    app.allow_windows_style_options(false);  // A path may start with a slash there too.
    app.footer(list_scenes());
    app.set_version_flag("--version", "orrery-demo " ORRERY_DEMO_VERSION);
    const auto add_text = [&](const char* flag, const char* kind, const char* help,
                              const std::function<void(const std::string&)>& read) {
        app.add_option_function<std::string>(flag, read, help)->type_name(kind);
    };
    add_text("FILE", "", "A .gltf or .glb model to show",
             [&](const std::string& text) { settings.file = to_path(text); });
    app.add_option_function<std::vector<std::string>>(
           "--clips",
           [&](const std::vector<std::string>& texts) {
               for (const std::string& text : texts) {
                   settings.clip_files.push_back(to_path(text));
               }
           },
           "Another glTF file, whose clips the model is to play too (may be repeated)")
        ->type_name("FILE")
        ->allow_extra_args(false);
    add_text("--scene", "NAME", "One of those below (default: galaxy)",
             [&](const std::string& text) { scene_name = text; });
    add_text("--piece", "NAME", "For the crowd: market (default), streams, evacuation or wave",
             [&](const std::string& text) { piece = text; });
    add_text("--count", "N", "How many bodies, figures or copies",
             [&](const std::string& text) { count = text; });
    add_number<std::size_t>(app, "--threads", settings.threads, 0, 1024,
                            "The most threads for the hierarchy (default: 0, every core)");
    add_number<std::uint32_t>(app, "--seed", settings.seed, 0,
                              std::numeric_limits<std::uint32_t>::max(),
                              "Chooses the random layout (default: 1)");
    add_text("--size", "WxH", "Of the window or the picture (default: 1280x720)",
             [&](const std::string& text) { line.size = parse_size(text); });
    add_number<int>(app, "--msaa", line.samples, 1, 16,
                    "Samples a pixel, for smooth edges (default: 4 on a GPU, 1 in software)");
    app.add_flag_callback(
        "--no-ui", [&] { line.show_ui = false; }, "Hide the panels");
    add_text("--start-time", "SECONDS", "Play this long before the first frame",
             [&](const std::string& text) { line.start_time = parse_start_time(text); });
    add_number<int>(app, "--frames", line.frames, 1, 1'000'000'000,
                    "Run N steps of 1/60 s, print the timings and exit");
    add_text("--screenshot", "FILE.png", "Save the last frame and exit",
             [&](const std::string& text) { line.screenshot = parse_screenshot(text); });

    try {
        app.parse(static_cast<int>(arguments.size()), arguments.data());
    } catch (const CLI::CallForHelp&) {
        line.help = app.help();
        return line;
    } catch (const CLI::CallForVersion&) {
        line.help = app.version() + '\n';
        return line;
    } catch (const CLI::ParseError& error) {
        throw std::runtime_error(std::string(error.what()) + " (see --help)");
    }
    choose_scene(line, scene_name, count);
    if (piece) {
        choose_piece(line, *piece);
    }
    return line;
}

}  // namespace demo
