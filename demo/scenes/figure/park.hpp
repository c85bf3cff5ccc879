#pragma once

#include "framework/canvas.hpp"

#include <memory>
#include <vector>

namespace demo {

/// Draws the terrain, with its path, and the trees and flowers that stand on it.
///
/// The renderer's shadows fall on a plane. Here they fall on one that lies under the terrain, and
/// are kept as pictures, in which each point of the terrain looks itself up along the sun's ray.
class Park final : public Pass {
public:
    Park();
    ~Park() override;

    /// Sets the canvas's light, and adds the scenery and this pass to it. All the solids that lie
    /// within a few metres of `focus` cast shadows.
    void show(Canvas& canvas, const glm::vec3& focus);

    void draw(bool shadow) override;

private:
    class Painter;

    struct Piece {
        glm::mat4 world;
        Colour colour;
        Shape shape;
    };

    std::vector<Piece> scenery_;
    const Canvas* canvas_ = nullptr;
    glm::vec3 focus_{0};
    std::unique_ptr<Painter> painter_;
};

}  // namespace demo
