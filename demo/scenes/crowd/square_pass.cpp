#include "scenes/crowd/square_pass.hpp"

#include "rendering/gl_objects.hpp"
#include "scenes/crowd/square_glsl.hpp"
#include "scenes/crowd/town/buildings.hpp"
#include "scenes/crowd/town/furniture.hpp"
#include "scenes/model_drawing/model_painter.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <string>

namespace demo {
namespace {

const Environment market_day{.to_sun = {-0.62F, 0.6F, 0.52F},
                             .sunlight = rgb(0xFFF0CF),
                             .skylight = rgb(0x8C9FC8),
                             .zenith = rgb(0x3F8FE0),
                             .horizon = rgb(0xD9E6EE),
                             .ground = {}};

template <class... Pieces>
std::string square_shader(Pieces... pieces) {
    return (std::string(square_glsl::shared) + ... + pieces);
}

/// Maps everything within `reach` of the square's middle into the unit cube, as seen along the
/// sun's rays.
glm::mat4 sun_projection(float reach) {
    constexpr float tallest = 26;
    const glm::mat4 view = glm::lookAt(market_day.to_sun, glm::vec3(0), glm::vec3(0, 1, 0));
    glm::vec3 low(0);
    glm::vec3 high(0);
    for (const float x : {-reach, reach}) {
        for (const float z : {-reach, reach}) {
            for (const float y : {0.0F, tallest}) {
                const glm::vec3 corner(view * glm::vec4(x, y, z, 1));
                low = glm::min(low, corner);
                high = glm::max(high, corner);
            }
        }
    }
    const glm::vec3 size = high - low;
    return glm::scale(glm::mat4(1), glm::vec3(1, 1, -1) / size) *
           glm::translate(glm::mat4(1), -glm::vec3(low.x, low.y, high.z)) * view;
}

}  // namespace

/// Instances of the three-faced block.
class BlockMesh {
public:
    BlockMesh() {
        const std::array<glm::vec3, 7> corners{
            {{1, 1, 1}, {1, 1, -1}, {1, -1, 1}, {-1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}};
        corners_.upload(corners, GL_STATIC_DRAW);
        array_.set_indices(indices_, indices);
        array_.attach(corners_, {0, 3, GL_FLOAT, sizeof(glm::vec3), 0});
        constexpr std::size_t stride = sizeof(PlacedBlock);
        for (GLuint row = 0; row < 3; ++row) {
            array_.attach(instances_,
                          {1 + row, 4, GL_FLOAT, stride, row * sizeof(glm::vec4), true});
        }
        constexpr std::size_t block = offsetof(PlacedBlock, block);
        array_.attach(instances_, {4, 3, GL_FLOAT, stride, block + offsetof(Block, centre), true});
        array_.attach(instances_, {5, 3, GL_FLOAT, stride, block + offsetof(Block, size), true});
        array_.attach(instances_,
                      {6, 4, GL_UNSIGNED_BYTE, stride, block + offsetof(Block, colour), true});
    }

    void draw(const std::vector<PlacedBlock>& blocks) {
        if (!blocks.empty()) {
            instances_.upload(blocks);
            array_.bind();
            glDrawElementsInstanced(GL_TRIANGLES, indices.size(), GL_UNSIGNED_SHORT, nullptr,
                                    static_cast<GLsizei>(blocks.size()));
        }
    }

private:
    // A triangle's last corner is the one whose flat outputs count.
    static constexpr std::array<GLushort, 18> indices{0, 1, 4, 2, 0, 4, 0, 3, 5,
                                                      1, 0, 5, 0, 2, 6, 3, 0, 6};
    Buffer corners_;
    Buffer indices_;
    Buffer instances_;
    VertexArray array_;
};

class SquarePass::Painter {
public:
    Painter(const SquarePlan& square, std::uint64_t seed) {
        TownMesh mesh;
        Random random(seed);
        add_furniture(mesh, square, random);
        add_buildings(mesh, square, random);
        pieces_ = mesh.pieces();
        vertices_.upload(mesh.vertices(), GL_STATIC_DRAW);
        using Vertex = TownMesh::Vertex;
        town_.attach(vertices_, {0, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, position)});
        town_.attach(vertices_, {1, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, normal)});
        town_.attach(vertices_, {2, 4, GL_UNSIGNED_BYTE, sizeof(Vertex), offsetof(Vertex, colour)});

        const float reach = square.half_size + house_depth + 25;
        const GLsizei side = reach < 120 ? 2048 : 4096;
        const float half_size = square.half_size;
        const float ring_radius = 0.75F * std::floor(square.fountain().radius / 0.75F + 10);
        const auto prepare = [=](const Program& program) {
            program.use();
            program.set("to_shadow_map", sun_projection(reach));
            program.set("shadow_bias", 3.5F * reach / static_cast<float>(side));
            program.set("half_size", half_size);
            program.set("house_depth", house_depth);
            program.set("ring_radius", ring_radius);
        };
        for (const Program* program : {&depth_program_, &town_program_, &ground_program_,
                                       &block_program_, &block_shadow_program_}) {
            prepare(*program);
        }
        character_shading_.prepare = character_shadow_shading_.prepare = prepare;
        draw_shadow_map(side, static_cast<GLsizei>(mesh.vertices().size()));
    }

    /// From front to back, more or less, so that few pixels are shaded twice.
    void draw(const DrawList& moving, const View& view) {
        shadow_map_.bind(0);
        block_program_.use();
        bodies_.draw(moving.bodies);
        draw_town(view);
        block_shadow_program_.use();
        shadows_.draw(moving.shadows);
        if (moving.model != nullptr) {
            draw_character_shadows(moving);
        }
        ground_program_.use();
        no_vertices_.bind();
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        // Last, since they may be translucent.
        if (characters_) {
            characters_->draw(character_shading_, moving.with_shadows);
            characters_->draw(character_shading_, moving.without_shadows,
                              std::reduce(moving.with_shadows.begin(), moving.with_shadows.end()));
        }
    }

private:
    void draw_character_shadows(const DrawList& moving) {
        if (!characters_) {
            characters_.emplace(*moving.model);
        }
        characters_->upload(moving.poses.palettes, moving.poses.curves);
        LevelCounts rougher{};
        for (std::size_t level = 0; level < rougher.size(); ++level) {
            rougher[std::min(level + 1, rougher.size() - 1)] += moving.with_shadows[level];
        }
        characters_->draw(character_shadow_shading_, rougher);
    }

    void draw_shadow_map(GLsizei side, GLsizei vertex_count) {
        shadow_map_.bind(0);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, side, side, 0, GL_DEPTH_COMPONENT,
                     GL_FLOAT, nullptr);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);

        const DepthTarget target(shadow_map_, side);
        glClear(GL_DEPTH_BUFFER_BIT);
        // The outermost texels stay clear, and give sunshine to all that lies beyond the map.
        glScissor(1, 1, side - 2, side - 2);
        glEnable(GL_SCISSOR_TEST);
        depth_program_.use();
        town_.bind();
        glDrawArrays(GL_TRIANGLES, 0, vertex_count);
        glDisable(GL_SCISSOR_TEST);
    }

    void draw_town(const View& view) {
        town_program_.use();
        town_.bind();
        glEnable(GL_CULL_FACE);
        for (const TownMesh::Piece& piece : pieces_) {
            if (view.sees((piece.low + piece.high) / 2.0F,
                          glm::distance(piece.low, piece.high) / 2)) {
                glDrawArrays(GL_TRIANGLES, static_cast<GLint>(piece.first),
                             static_cast<GLsizei>(piece.count));
            }
        }
        glDisable(GL_CULL_FACE);
    }

    Program depth_program_{square_shader(square_glsl::depth_vertex), square_glsl::depth_fragment};
    Program town_program_{square_shader(square_glsl::town_vertex),
                          square_shader(square_glsl::town_fragment)};
    Program ground_program_{square_shader(square_glsl::ground_corner, square_glsl::ground_vertex),
                            square_shader(square_glsl::paving, square_glsl::ground_fragment)};
    Program block_program_{square_shader(square_glsl::block_corner, square_glsl::block_vertex),
                           square_glsl::block_fragment};
    Program block_shadow_program_{
        square_shader(square_glsl::block_corner, square_glsl::ground_corner,
                      square_glsl::block_shadow_vertex),
        square_shader(square_glsl::paving, square_glsl::block_shadow_fragment)};
    ModelShading character_shading_{.vertex = square_shader(square_glsl::character_vertex),
                                    .fragment = square_shader(square_glsl::character_fragment)};
    ModelShading character_shadow_shading_{
        .vertex = square_shader(square_glsl::ground_corner, square_glsl::character_shadow_vertex),
        .fragment = square_shader(square_glsl::paving, square_glsl::character_shadow_fragment),
        .silhouette = true};
    std::optional<ModelPainter> characters_;
    Texture shadow_map_{GL_TEXTURE_2D};
    Buffer vertices_;
    VertexArray town_;
    VertexArray no_vertices_;
    std::vector<TownMesh::Piece> pieces_;
    BlockMesh bodies_;
    BlockMesh shadows_;
};

SquarePass::SquarePass(const SquarePlan& square, std::uint64_t seed)
    : square_(square), seed_(seed) {}

SquarePass::~SquarePass() = default;

void SquarePass::show(const DrawList& moving, Canvas& canvas) {
    moving_ = &moving;
    view_ = canvas.view;
    canvas.environment = market_day;
    canvas.environment.haze_distance = 110 + 1.6F * square_.half_size + 2 * canvas.view.eye.y;
    canvas.passes.push_back(this);
}

void SquarePass::draw(bool /*shadow*/) {
    if (!painter_) {
        painter_ = std::make_unique<Painter>(square_, seed_);
    }
    painter_->draw(*moving_, view_);
}

}  // namespace demo
