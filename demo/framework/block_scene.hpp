#pragma once

#include "framework/angles.hpp"
#include "framework/canvas.hpp"
#include "framework/scene.hpp"

#include <array>
#include <string>
#include <vector>

namespace demo {

/// A scene built by hand from unscaled pivots, and scaled parts that hang on them.
class BlockScene : public Scene {
public:
    using Scene::Scene;

protected:
    struct Part {
        Shape shape = Shape::box;
        Colour colour{};
        glm::vec3 centre{0};
        glm::vec3 size{1};
        glm::quat rotation = glm::identity<glm::quat>();
    };

    orrery::Node add_pivot(orrery::Node parent, std::string name, const glm::vec3& place = {});
    orrery::Node add_part(orrery::Node parent, std::string name, const Part& part);
    void draw_parts(Canvas& canvas) const;

private:
    struct PartList {
        std::vector<orrery::Node> nodes;
        std::vector<Colour> colours;
    };

    std::array<PartList, shape_count> parts_;
};

}  // namespace demo
