// The camera and the light, which every shader is given as one uniform block.
#pragma once

#include "framework/environment.hpp"
#include "framework/view.hpp"
#include "rendering/gl_objects.hpp"

namespace demo {

inline constexpr const char* glsl_version = in_browser ? "#version 300 es" : "#version 330 core";

/// The GLSL that declares the block, `project` and `shade`.
extern const char* const frame_glsl;

inline constexpr GLuint frame_binding = 0;

class FrameBlock {
public:
    /// With `shadow`, `project` flattens onto the ground, and `shade` gives the factor by which a
    /// shadow darkens it.
    void set(const View& view, const Environment& environment, bool shadow);

private:
    Buffer buffer_;
};

}  // namespace demo
