#include "rendering/globe_painter.hpp"

#include "framework/random.hpp"

#include <stb_perlin.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace demo {
namespace {

constexpr const char* globe_vertex_glsl = R"(
uniform vec4 rectangle;
uniform mat4 to_globe;
out vec3 ray;

void main() {
    vec2 corner = mix(rectangle.xy, rectangle.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));
    vec3 seen = vec3(corner * frame.size * (0.5 / frame.focal_length), -1.0);
    ray = mat3(to_globe) * (mat3(frame.axes) * seen);
    gl_Position = vec4(corner, 0.0, 1.0);
})";

// All of this shader works in the globe's own space, where it is a sphere of radius 1. `surface`
// and `close` are constants of each program, since a software renderer runs both sides of a branch.
constexpr const char* globe_fragment_glsl = R"(
uniform samplerCube terrain;
uniform vec4 eye;  // w is dot(xyz, xyz) - 1, worked out in double precision.
uniform vec3 to_sun;
uniform vec3 colour;
uniform float depth_unit;
in vec3 ray;
out vec4 result;

const int star = 0, rocky = 1, ocean = 2;

// One face of the terrain again, much smaller, and mirrored at its edges to repeat.
float small_craters(vec3 normal, float repeats) {
    vec2 place = abs(fract(normal.xz * repeats) - 0.5) * 4.0 - 1.0;
    return texture(terrain, vec3(place, 1.01)).b - 0.5;
}

vec3 rock(vec3 normal, vec3 noise) {
    float tone = 0.35 + noise.b;
    if (close) {
        tone += smoothstep(0.0, 1.0, 1.0 - eye.w) * small_craters(normal, 4.7);
        tone += small_craters(normal, 61.0) / (1.0 + 30.0 * eye.w);
        tone += small_craters(normal, 830.0) / (1.0 + 400.0 * eye.w);
    }
    return colour * tone * (0.72 + 0.28 * smoothstep(0.4, 0.56, noise.r));
}

vec3 reflected(vec3 normal, vec3 direction, vec3 noise, float rim) {
    float sun = dot(normal, to_sun);
    vec3 albedo, air = vec3(0.0);
    if (surface == rocky) {
        albedo = rock(normal, noise);
    } else if (surface == ocean) {
        float land = smoothstep(0.515, 0.53, noise.r);
        float ice = smoothstep(0.9, 0.93, abs(normal.y) + 0.4 * (noise.r - 0.5));
        float cloud = smoothstep(0.5, 0.72, noise.g);
        vec3 soil = mix(vec3(0.2, 0.52, 0.27), vec3(0.7, 0.62, 0.4), smoothstep(0.56, 0.7, noise.r));
        albedo = mix(mix(colour * (0.3 + 1.2 * noise.r), soil, land), vec3(0.95), max(ice, cloud));
        float glint = pow(max(dot(reflect(direction, normal), to_sun), 0.0), 40.0);
        air = vec3(0.3, 0.55, 1.0) * rim * rim * rim + 0.35 * glint * (1.0 - land);
    } else {
        float latitude = normal.y + 0.22 * noise.g;
        float band = sin(latitude * 17.0) * 0.3 + sin(latitude * 41.0) * 0.15 + 0.5;
        albedo = mix(colour * 0.75, mix(colour, vec3(1.0, 0.96, 0.88), 0.6), band);
        air = colour * 0.4 * rim * rim * rim;
    }
    vec3 lit = sqrt(frame.skylight + frame.sunlight * max(sun, 0.0));
    return albedo * lit + air * smoothstep(-0.35, 0.4, sun);
}

void main() {
    float ray_length = length(ray);
    vec3 direction = ray / ray_length;
    float middle = -dot(eye.xyz, direction);
    vec3 closest = eye.xyz + middle * direction;
    // The first form loses precision far from the globe, and the second just above its surface.
    float inside = eye.w < 1.0 ? middle * middle - eye.w : 1.0 - dot(closest, closest);
    float cover = min(inside / max(fwidth(inside), 1e-30) + 0.5, 1.0);
    float half_chord = sqrt(max(inside, 0.0));
    vec3 normal = closest - half_chord * direction;
    vec3 noise = texture(terrain, normal).rgb;
    if (cover <= 0.0 || middle <= 0.0) discard;

    float rim = 1.0 - half_chord;
    float reach = eye.w / (middle + half_chord);
    if (surface == star) {
        result.rgb = mix(vec3(1.0, 1.0, 0.92), colour, 0.25 + 0.6 * rim + 0.9 * (noise.g - 0.4));
        // A star lies behind its own glow. Its soft edge lies behind every glow, or the edge would
        // show dark.
        reach = middle * (cover < 1.0 ? 1000.0 : 1.02);
    } else {
        result.rgb = reflected(normal, direction, noise, rim);
    }
    result.a = cover;
    float depth = reach / ray_length * depth_unit;
    gl_FragDepth = (1.0 - 1e-6) * (1.0 - frame.near_depth / depth);  // As `project` gives it.
})";

/// Red is the height of the land, green is cloud, and blue is the brightness of cratered rock.
Colour terrain_at(const glm::vec3& place, const std::vector<glm::vec4>& craters) {
    const auto noise = [](const glm::vec3& at, int octaves) {
        return stb_perlin_fbm_noise3(at.x, at.y, at.z, 2.1F, 0.56F, octaves);
    };
    const float land = noise(place * 1.6F + 7.3F, 5);
    const float cloud = noise(place * glm::vec3(3, 6, 3) + land * 1.3F, 4);
    float rock = 0.18F * noise(place * 11.0F, 3);
    for (const glm::vec4& crater : craters) {
        const glm::vec3 offset = (place - glm::vec3(crater)) / crater.w;
        if (const float square = glm::dot(offset, offset); square < 2) {
            const float wall = std::sqrt(square) - 1;
            rock += 0.16F * std::exp(-40 * wall * wall) - (wall < -0.1F ? 0.1F : 0);
        }
    }
    return to_colour(glm::vec3(land * 0.45F, cloud * 0.45F, rock) + 0.5F);
}

void fill_terrain(const Texture& texture) {
    constexpr int side = 256;
    // The outward, rightward and downward axes of each face, as OpenGL lays out a cube map.
    const std::array<glm::mat3, 6> faces{
        glm::mat3{1, 0, 0, 0, 0, -1, 0, -1, 0}, glm::mat3{-1, 0, 0, 0, 0, 1, 0, -1, 0},
        glm::mat3{0, 1, 0, 1, 0, 0, 0, 0, 1},   glm::mat3{0, -1, 0, 1, 0, 0, 0, 0, -1},
        glm::mat3{0, 0, 1, 1, 0, 0, 0, -1, 0},  glm::mat3{0, 0, -1, -1, 0, 0, 0, -1, 0}};
    Random random(3);
    std::vector<glm::vec4> craters(70);
    for (glm::vec4& crater : craters) {
        const glm::vec3 place{random.normal(), random.normal(), random.normal()};
        crater = {glm::normalize(place), 0.03F + 0.17F * std::pow(random.unit(), 3.0F)};
    }

    texture.bind(0);
    std::vector<Colour> pixels(std::size_t{side} * side);
    for (GLenum face = 0; face < faces.size(); ++face) {
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                const glm::vec2 across = (glm::vec2(x, y) + 0.5F) * (2.0F / side) - 1.0F;
                pixels[y * side + x] =
                    terrain_at(glm::normalize(faces[face] * glm::vec3(1, across)), craters);
            }
        }
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA8, side, side, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, pixels.data());
    }
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
}

/// The left, bottom, right and top of a sphere on the screen, from -1 to 1, with a pixel to spare.
glm::vec4 screen_bounds(const glm::vec3& centre, float radius, const View& view) {
    const glm::vec3 seen = view.from_eye(centre);
    glm::vec4 bounds(-1, -1, 1, 1);
    for (int axis = 0; axis < 2; ++axis) {
        const float distance = std::hypot(seen[axis], seen.z);
        if (distance > radius) {
            const float bearing = std::atan2(seen[axis], seen.z);
            const float spread = std::asin(radius / distance) + 1 / view.focal_length;
            const auto edge = [&](float angle) {
                const float slope = std::tan(std::clamp(angle, -1.57F, 1.57F));
                return std::clamp(slope * 2 * view.focal_length / view.size[axis], -1.0F, 1.0F);
            };
            bounds[axis] = edge(bearing - spread);
            bounds[axis + 2] = edge(bearing + spread);
        }
    }
    return bounds;
}

}  // namespace

const Program& GlobePainter::program_for(Surface surface, bool close) {
    const std::string constants =
        "const int surface = " + std::to_string(static_cast<int>(surface)) +
        ";\nconst bool close = " + (close ? "true;" : "false;");
    return programs_.try_emplace(constants, globe_vertex_glsl, constants + globe_fragment_glsl)
        .first->second;
}

void GlobePainter::draw(const std::vector<Globe>& globes, const View& view) {
    const glm::dvec4 eye(view.eye, 1);
    sorted_.clear();
    std::copy_if(globes.begin(), globes.end(), std::back_inserter(sorted_),
                 [&](const Globe& globe) {
                     return std::isnormal(glm::determinant(globe.world)) &&
                            std::isfinite(glm::distance(globe.world[3], eye));
                 });
    if (sorted_.empty()) {
        return;
    }
    // Farthest first, for their soft edges, and since depth cannot tell the very distant apart.
    std::sort(sorted_.begin(), sorted_.end(), [&](const Globe& a, const Globe& b) {
        return glm::distance(a.world[3], eye) > glm::distance(b.world[3], eye);
    });

    if (!terrain_) {
        fill_terrain(terrain_.emplace(GL_TEXTURE_CUBE_MAP));
    }
    terrain_->bind(0);
    no_vertices_.bind();
    for (const Globe& globe : sorted_) {
        const glm::dmat4 to_globe = glm::inverse(globe.world);
        const glm::dvec3 local_eye(to_globe * eye);
        const double height = glm::dot(local_eye, local_eye) - 1;
        if (height <= 0) {
            continue;
        }
        const double radius = std::max({glm::length(globe.world[0]), glm::length(globe.world[1]),
                                        glm::length(globe.world[2])});
        const glm::dvec3 to_sun(to_globe * glm::dvec4(globe.to_sun, 0));
        const Program& program = program_for(globe.surface, height < 1);
        program.use();
        program.set("rectangle",
                    screen_bounds(glm::vec3(globe.world[3]), static_cast<float>(radius), view));
        program.set("to_globe", glm::mat4(to_globe * radius));
        program.set("depth_unit", static_cast<float>(radius));
        program.set("eye", glm::vec4(local_eye, height));
        program.set("to_sun", glm::vec3(to_sun / std::max(glm::length(to_sun), 1e-30)));
        program.set("colour", to_channels(globe.colour));

        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
}

}  // namespace demo
