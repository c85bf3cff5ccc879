#include "pose/command_line.hpp"

#include "pose/pose.hpp"
#include "pose/printing.hpp"

#include <CLI/CLI.hpp>

#include <cmath>
#include <filesystem>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <system_error>

namespace pose {
namespace {

struct Request {
    std::string file;
    std::optional<std::string> animation;
    double time = 0;
    bool json = false;
    bool list = false;
    std::string allowed_folder;
};

/// Arguments are UTF-8, but MinGW would read a `std::string` as Latin-1.
std::filesystem::path to_path(const std::string& argument) {
    return std::u8string(argument.begin(), argument.end());
}

/// Empty if `argument` names a folder.
std::string fault_of_folder(const std::string& argument) {
    std::error_code error;
    return is_directory(to_path(argument), error) ? "" : "there is no folder " + argument;
}

void declare_options(CLI::App& app, Request& request) {
    app.set_version_flag("--version", "orrery-pose " ORRERY_POSE_VERSION);
    app.add_option("FILE", request.file, "A .gltf or .glb file")->required()->type_name("");
    CLI::Option* animation =
        app.add_option_function<std::string>(
               "--animation", [&](const std::string& choice) { request.animation = choice; },
               "Pose with this clip, by index or by name; otherwise at rest")
            ->type_name("INDEX|NAME");
    app.add_option("--time", request.time, "Seconds into the clip, clamped to it; by default 0")
        ->type_name("SECONDS")
        ->needs(animation);
    CLI::Option* json = app.add_flag("--json", request.json,
                                     "Print the world matrices and the skins' palettes as JSON");
    app.add_flag("--list", request.list, "Print the clips, skins and scenes")
        ->excludes(json)
        ->excludes(animation);
    app.add_option("--allow-folder", request.allowed_folder,
                   "Let buffers lie in this folder too, besides the model's own")
        ->type_name("FOLDER")
        ->check(fault_of_folder);
}

/// Requires only what the output needs, so that a missing buffer fails no other output.
orrery::gltf::LoadOptions load_options(const Request& request) {
    using orrery::gltf::Need;
    return {.animations = request.animation || request.list ? Need::required : Need::optional,
            .skins = request.json || request.list ? Need::required : Need::optional,
            .allowed_folder = to_path(request.allowed_folder)};
}

void print_answer(const Request& request, const orrery::gltf::Model& model, std::ostream& out) {
    if (request.list) {
        print_contents(model, out);
        return;
    }
    const orrery::Clip clip =
        request.animation ? choose_clip(model, *request.animation) : orrery::Clip();
    const Pose pose = compute_pose(model, clip, request.time);
    if (request.json) {
        print_json(pose, out);
    } else {
        print_tree(model, pose, out);
    }
}

void answer(const Request& request, std::ostream& out, std::ostream& errors) {
    const auto model = orrery::gltf::load(to_path(request.file), load_options(request));
    if (!model) {
        throw std::runtime_error(model.message());
    }
    for (const std::string& warning : model->warnings()) {
        errors << "orrery-pose: warning: " << warning << '\n';
    }
    try {
        print_answer(request, *model, out);
    } catch (const std::runtime_error& fault) {
        throw std::runtime_error(request.file + ": " + fault.what());
    }
}

}  // namespace

int run(std::span<const char* const> arguments, std::ostream& out, std::ostream& errors) {
    CLI::App app("Prints the nodes of a glTF 2.0 model with their world positions.", "orrery-pose");
    app.allow_windows_style_options(false);  // A path may start with a slash there too.
    Request request;
    try {
        declare_options(app, request);
        app.parse(static_cast<int>(arguments.size()), arguments.data());
        if (!std::isfinite(request.time)) {
            throw CLI::ValidationError("--time must be a finite number");
        }
        answer(request, out, errors);
        if (!out.flush()) {
            throw std::runtime_error("the output could not be written");
        }
        return 0;
    } catch (const CLI::Success& help) {
        return app.exit(help, out, errors);
    } catch (const CLI::Error& fault) {
        errors << "orrery-pose: " << fault.what() << "\nRun orrery-pose --help for the options.\n";
        return 2;
    } catch (const std::bad_alloc&) {
        errors << "orrery-pose: there is not enough memory to pose the model\n";
    } catch (const std::exception& fault) {
        errors << "orrery-pose: " << fault.what() << '\n';
    }
    return 1;
}

}  // namespace pose
