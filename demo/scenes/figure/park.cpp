#include "scenes/figure/park.hpp"

#include "framework/random.hpp"
#include "scenes/figure/shadow_mask.hpp"
#include "scenes/figure/terrain.hpp"

#include <array>
#include <cmath>

namespace demo {
namespace {

const Environment park_light{.to_sun = {-0.55F, 0.78F, -0.15F},
                             .sunlight = rgb(0xEDDFC0),
                             .skylight = rgb(0xB0B9D4),
                             .zenith = rgb(0x3F8FE0),
                             .horizon = rgb(0xD9E6EE),
                             .haze_distance = 75,
                             .ground = {}};

constexpr const char* terrain_vertex_glsl = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
uniform float floor_height;
uniform vec3 fine_square, wide_square;
out vec3 point, sunlit;
out vec4 in_masks;
out vec2 veil_and_verge;

vec2 in_mask(vec3 square) {
    vec2 fallen = position.xz - frame.to_sun.xz * (position.y - floor_height) / frame.to_sun.y;
    return 0.5 + (fallen - square.xy) * vec2(1.0, -1.0) / square.z;
}

void main() {
    gl_Position = project(position);
    point = position;
    sunlit = light(normal);
    in_masks = vec4(in_mask(fine_square), in_mask(wide_square));
    float wobble = sin(2.3 * position.x + sin(3.1 * position.z)) * sin(1.7 * position.z);
    veil_and_verge = vec2(haze(position), 0.62 + 0.09 * wobble);
})";

// Contours, 8 cm apart, show the shape of the ground.
constexpr const char* terrain_fragment_glsl = R"(
uniform sampler2DShadow fine_mask, wide_mask;
uniform float path_radius;
in vec3 point, sunlit;
in vec4 in_masks;
in vec2 veil_and_verge;
out vec4 result;

float shadow_in(sampler2DShadow mask, vec2 place) {
    vec2 inside = step(abs(place - 0.5), vec2(0.499));
    return inside.x * inside.y * (1.0 - texture(mask, vec3(place, 0.75)));
}

void main() {
    float off_path = abs(length(point.xz) - path_radius) - veil_and_verge.y;
    float grass = clamp(0.5 + off_path / clamp(fwidth(off_path), 1e-6, 0.5), 0.0, 1.0);
    vec3 lawn = mix(vec3(0.38, 0.60, 0.30), vec3(0.62, 0.73, 0.36), smoothstep(-0.7, 0.7, point.y));
    vec3 colour = mix(vec3(0.87, 0.75, 0.54), lawn, grass);

    float level = point.y / 0.08;
    float blur = fwidth(level) + 1e-6;
    float band = clamp((abs(fract(level / 2.0) - 0.5) * 2.0 - 0.5) / blur, -0.5, 0.5);
    colour *= 1.0 + 0.055 * band * max(1.0 - 2.0 * blur, 0.0);

    float shadow = max(shadow_in(fine_mask, in_masks.xy), shadow_in(wide_mask, in_masks.zw));
    colour *= mix(sunlit, sqrt(frame.skylight), shadow);
    result = vec4(mix(colour, frame.horizon, veil_and_verge.x), 1.0);
})";

glm::vec2 at_bearing(float bearing, float radius) {
    return glm::vec2(std::cos(bearing), std::sin(bearing)) * radius;
}

}  // namespace

/// Rings of the terrain, which are closest at the path, where the feet can be judged against them.
class TerrainMesh {
public:
    TerrainMesh() {
        constexpr GLuint sides = 240;
        std::vector<glm::vec3> vertices;  // A position, and then its normal.
        float radius = 0;
        while (radius < 160) {
            for (GLuint side = 0; side < sides; ++side) {
                const glm::vec2 place =
                    at_bearing(full_turn * static_cast<float>(side) / sides, radius);
                vertices.insert(vertices.end(), {ground_point(place), ground_normal(place)});
            }
            radius += 0.1F + 0.1F * std::abs(radius - path_radius);
        }
        std::vector<GLuint> indices;
        for (GLuint corner = 0; corner + sides < vertices.size() / 2; ++corner) {
            const GLuint next = corner / sides * sides + (corner + 1) % sides;
            indices.insert(indices.end(),
                           {corner, next, next + sides, corner, next + sides, corner + sides});
        }
        index_count_ = static_cast<GLsizei>(indices.size());
        vertices_.upload(vertices, GL_STATIC_DRAW);
        array_.set_indices(indices_, indices);
        array_.attach(vertices_, {0, 3, GL_FLOAT, 2 * sizeof(glm::vec3), 0});
        array_.attach(vertices_, {1, 3, GL_FLOAT, 2 * sizeof(glm::vec3), sizeof(glm::vec3)});
    }

    void draw() const {
        array_.bind();
        glDrawElementsInstanced(GL_TRIANGLES, index_count_, GL_UNSIGNED_INT, nullptr, 1);
    }

private:
    Buffer vertices_;
    Buffer indices_;
    VertexArray array_;
    GLsizei index_count_ = 0;
};

class Park::Painter {
public:
    explicit Painter(const std::vector<Piece>& scenery) {
        Canvas still;
        still.environment = park_light;
        for (const Piece& piece : scenery) {
            still.add_solid(piece.world, piece.colour, piece.shape);
        }
        wide_.draw(still, glm::vec3(0), solids_, frame_);
    }

    void draw(const Canvas& canvas, const glm::vec3& focus) {
        fine_.draw(canvas, focus, solids_, frame_);
        frame_.set(canvas.view, canvas.environment, false);
        fine_.bind(0);
        wide_.bind(1);
        program_.use();
        program_.set("fine_mask", 0);
        program_.set("wide_mask", 1);
        program_.set("fine_square", fine_.square());
        program_.set("wide_square", wide_.square());
        program_.set("floor_height", terrain_floor);
        program_.set("path_radius", path_radius);
        mesh_.draw();
    }

private:
    Program program_{terrain_vertex_glsl, terrain_fragment_glsl};
    TerrainMesh mesh_;
    SolidPainter solids_;
    FrameBlock frame_;
    ShadowMask fine_{768, 7};
    ShadowMask wide_{2048, 90};
};

Park::Park() {
    Random random(3);
    const auto add = [&](Shape shape, const glm::vec2& place, float base, const glm::vec3& size,
                         Colour colour) {
        const glm::vec3 centre = ground_point(place) + glm::vec3(0, base + size.y / 2, 0);
        scenery_.push_back({orrery::to_matrix({centre, about_y(place.x), size}), colour, shape});
    };
    const auto tinted = [&](const glm::vec3& colour) {
        return to_colour(colour * random.between(0.85F, 1.2F));
    };
    for (int tree = 0; tree < 60; ++tree) {
        const float bearing = random.angle();
        const glm::vec2 place = at_bearing(bearing, random.between(15, 42));
        const float size = random.between(1.8F, 3);
        const Colour leaves = tinted({0.27F, 0.53F, 0.33F});
        add(Shape::box, place, -0.1F, {0.25F, 1, 0.25F}, rgb(0x7A563A));
        add(Shape::cone, place, 0.7F, {size, 1.1F * size, size}, leaves);
        add(Shape::cone, place, 0.7F + 0.6F * size, {0.72F * size, size, 0.72F * size}, leaves);
    }
    constexpr std::array petals{rgb(0xFAF4E6), rgb(0xFFD84D), rgb(0xF0788C), rgb(0xFAF4E6)};
    for (int plant = 0; plant < 260; ++plant) {
        const float bearing = random.angle();
        const float aside = 0.85F + 4.5F * std::pow(random.unit(), 2.0F);
        const glm::vec2 place =
            at_bearing(bearing, path_radius + (plant % 2 == 0 ? aside : -aside));
        const float size = random.between(0.1F, 0.2F);
        if (random.chance(0.15F)) {
            add(Shape::box, place, -0.05F, glm::vec3(1.6F, 0.9F, 1.2F) * size,
                tinted(glm::vec3(0.62F)));
        } else {
            add(Shape::box, place, -0.01F, {0.014F, size, 0.014F}, rgb(0x3F8A3C));
            add(Shape::box, place, size - 0.01F, {0.055F, 0.035F, 0.055F}, random.pick(petals));
        }
    }
}

Park::~Park() = default;

void Park::show(Canvas& canvas, const glm::vec3& focus) {
    canvas_ = &canvas;
    focus_ = focus;
    canvas.environment = park_light;
    for (const Piece& piece : scenery_) {
        // With room for the shadow that it casts into the picture.
        if (canvas.view.sees(glm::vec3(piece.world[3]), piece.world[1].y + 0.4F)) {
            canvas.add_solid(piece.world, piece.colour, piece.shape);
        }
    }
    canvas.passes.push_back(this);
}

void Park::draw(bool /*shadow*/) {
    if (!painter_) {
        painter_ = std::make_unique<Painter>(scenery_);
    }
    painter_->draw(*canvas_, focus_);
}

}  // namespace demo
