#pragma once

#include "framework/colour.hpp"
#include "framework/environment.hpp"
#include "framework/view.hpp"

#include <orrery/hierarchy.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace demo {

/// Each fills the cube from -0.5 to 0.5, so a node's scale is its size. Round ones stand along y.
/// A box is by far the cheapest.
enum class Shape : std::uint8_t { box, cylinder, cone, ball };
inline constexpr std::size_t shape_count = 4;

/// One instance of a shape, as the GPU reads it.
struct Solid {
    std::array<glm::vec4, 3> rows;
    Colour colour;
};

struct SolidBatch {
    std::vector<Solid> solids;
    std::vector<orrery::Node> nodes;  ///< The node that a click on each solid picks, or null.
};

/// A soft ball of light, added to the picture. Its alpha is its strength.
struct Glow {
    glm::vec3 position;
    float radius;
    Colour colour;
};

struct LineEnd {
    glm::vec3 position;
    Colour colour;
};

/// A few words beside a point. They are part of the user interface, and hidden with it.
struct Label {
    glm::vec3 position;
    const char* text;
};

enum class Surface : std::uint8_t { star, rocky, ocean, banded };

/// A sun, planet or moon: a sphere of radius 1 in its node's space, exact at any distance.
struct Globe {
    glm::dmat4 world{1};
    Surface surface = Surface::rocky;
    Colour colour{};
    glm::vec3 to_sun{0, 1, 0};
    orrery::Node node{};
};

/// A square picture whose colours are added to what lies behind it.
struct Image {
    int side = 0;
    std::vector<Colour> pixels;
};

/// An image behind all else, from -1 to 1 on the x and z axes of `world`.
struct Backdrop {
    std::shared_ptr<const Image> image;
    glm::mat4 world{1};
    float strength = 1;
};

/// OpenGL drawing that a scene does for itself: see `Program`. It should leave depth testing,
/// blending and culling as it finds them. Tests build scenes with no OpenGL context, so make OpenGL
/// objects in the first `draw`. The context outlives the scene, so a destructor may delete them.
class Pass {
public:
    virtual ~Pass() = default;

    /// Called once for the shadow, if there is a ground, and once for the object itself. The same
    /// OpenGL calls serve for both, since the shader functions `project` and `shade` know which is
    /// being drawn.
    virtual void draw(bool shadow) = 0;
};

/// A list of what one frame shows. Scenes fill it and the renderer reads it; it uses no OpenGL.
class Canvas {
public:
    /// Empties the lists, keeping their memory.
    void begin(const View& frame_view);

    /// One lit shape for each living node, placed by `Hierarchy::write_worlds`. The user can click
    /// on them. `colours` has one entry for each node.
    void add_solids(const orrery::Hierarchy& hierarchy, std::span<const orrery::Node> nodes,
                    orrery::Strided<Colour> colours, Shape shape = Shape::box);

    /// One lit shape anywhere. A click on it picks `node`.
    void add_solid(const glm::mat4& world, Colour colour, Shape shape = Shape::box,
                   orrery::Node node = {});

    /// Solids hide a plain line. An overlay line shows through them.
    void add_line(const glm::vec3& from, const glm::vec3& to, Colour colour);
    void add_overlay_line(const glm::vec3& from, const glm::vec3& to, Colour colour);

    /// The circle of radius 1 round the y axis of `world`.
    void add_ring(const glm::mat4& world, Colour colour);

    /// The x, y and z axes of `world` in red, green and blue, showing through solids.
    void add_axes(const glm::mat4& world, float length);

    /// Lets a click pick `node` within a sphere, for what is drawn as neither solid nor globe.
    void add_target(orrery::Node node, const glm::vec3& centre, float radius);

    /// The node under a pixel, or else a small one near that pixel, or else null.
    orrery::Node pick(const glm::vec2& pixel) const;

    const SolidBatch& batch(Shape shape) const { return batches_[static_cast<std::size_t>(shape)]; }

    View view;
    Environment environment;
    std::optional<Backdrop> backdrop;
    std::vector<Globe> globes;
    std::vector<Glow> glows;
    std::vector<LineEnd> lines;  ///< In pairs.
    std::vector<LineEnd> overlay_lines;
    std::vector<Label> labels;
    std::vector<Pass*> passes;
    double output_milliseconds = 0;  ///< What `add_solids` has spent in `write_worlds`.

private:
    struct Target {
        orrery::Node node;
        glm::vec3 centre;
        float radius;
    };

    std::array<SolidBatch, shape_count> batches_;
    std::vector<Target> targets_;
};

}  // namespace demo
