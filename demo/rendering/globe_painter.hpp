#pragma once

#include "framework/canvas.hpp"
#include "rendering/gl_objects.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace demo {

/// Draws each globe by tracing rays within its rectangle on the screen. That gives a smooth edge
/// without multisampling, and a true horizon from two metres above a moon.
class GlobePainter {
public:
    void draw(const std::vector<Globe>& globes, const View& view);

private:
    const Program& program_for(Surface surface, bool close);

    std::map<std::string, Program> programs_;
    VertexArray no_vertices_;
    std::optional<Texture> terrain_;  ///< Made when the first globe needs it.
    std::vector<Globe> sorted_;
};

}  // namespace demo
