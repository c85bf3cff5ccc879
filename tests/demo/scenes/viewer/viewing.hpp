// What the viewer's tests share.
#pragma once

#include "app/application.hpp"
#include "scenes/viewer/viewer.hpp"

#include <SDL.h>

#include <algorithm>
#include <fstream>
#include <random>

namespace viewing {

/// "model.gltf" and its buffer "model.bin" in a temporary folder, which goes with this object.
class ModelFile {
public:
    template <class Buffer = char>
    explicit ModelFile(const std::string& json, const Buffer& buffer = {}) {
        std::filesystem::create_directory(folder_);
        std::ofstream(path()) << json;
        std::ofstream(folder_ / "model.bin", std::ios::binary)
            .write(reinterpret_cast<const char*>(&buffer), sizeof buffer);
    }
    ~ModelFile() {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }

    std::filesystem::path path() const { return folder_ / "model.gltf"; }

private:
    std::filesystem::path folder_ = std::filesystem::temp_directory_path() /
                                    ("orrery-viewer-" + std::to_string(std::random_device()()));
};

inline demo::Canvas canvas_of(demo::Viewer& viewer) {
    demo::Canvas canvas;
    viewer.advance(0.1);
    canvas.begin(viewer.camera.view({0, 0, 0}, {1280, 720}));
    viewer.draw(canvas);
    return canvas;
}

inline bool warns_of(const demo::Scene& scene, const char* words) {
    return std::any_of(scene.warnings.begin(), scene.warnings.end(), [&](const std::string& line) {
        return line.find(words) != std::string::npos;
    });
}

inline std::string refusal_of(const demo::Settings& settings) {
    try {
        demo::make_scene(demo::file_scene(), settings);
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "";
}

inline void drop(demo::Application& application, const ModelFile& file) {
    SDL_Event event{};
    event.drop.type = SDL_DROPFILE;
    event.drop.file = SDL_strdup(file.path().string().c_str());
    SDL_PushEvent(&event);
    for (int frame = 0; frame < 2; ++frame) {
        application.draw_frame(0);
    }
}

}  // namespace viewing
