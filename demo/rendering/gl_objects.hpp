// Thin owners of OpenGL objects. Each needs a current context for all of its life.
#pragma once

#include "rendering/gl.hpp"

#include <glm/mat4x4.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace demo {

/// Holds an OpenGL object's id. It cannot be copied or moved.
class GlObject {
public:
    GlObject(const GlObject&) = delete;
    GlObject& operator=(const GlObject&) = delete;

    GLuint id() const { return id_; }

protected:
    GlObject() = default;
    ~GlObject() = default;

    GLuint id_ = 0;
};

class Buffer : public GlObject {
public:
    Buffer();
    ~Buffer();

    /// Replaces the contents with those of a vector, array or span.
    template <class Values>
    void upload(const Values& values, GLenum usage = GL_STREAM_DRAW) {
        upload_bytes(std::as_bytes(std::span(values)), usage);
    }

private:
    void upload_bytes(std::span<const std::byte> bytes, GLenum usage);
};

/// Where a vertex shader's input lies in a buffer.
struct Attribute {
    GLuint location = 0;
    GLint components = 3;
    GLenum type = GL_FLOAT;  ///< Unsigned bytes arrive as 0 to 1, other integers as integers.
    std::size_t stride = 0;
    std::size_t offset = 0;
    bool per_instance = false;
};

class VertexArray : public GlObject {
public:
    VertexArray();
    ~VertexArray();

    void attach(const Buffer& buffer, const Attribute& attribute);
    void attach_indices(const Buffer& buffer);
    /// In WebGL, a buffer can hold indices only if it is attached as such before it is filled.
    template <class Values>
    void set_indices(Buffer& buffer, const Values& indices) {
        attach_indices(buffer);
        buffer.upload(indices, GL_STATIC_DRAW);
    }
    void bind() const;
};

class Texture : public GlObject {
public:
    explicit Texture(GLenum target);
    ~Texture();

    void bind(int unit) const;

private:
    GLenum target_;
};

/// While it lives, drawing goes to a square depth texture in place of the screen.
class DepthTarget : public GlObject {
public:
    /// Throws `std::runtime_error` if the driver cannot draw to `depths`.
    DepthTarget(const Texture& depths, GLsizei side);
    ~DepthTarget();

private:
    void restore() const;

    GLint screen_ = 0;
    std::array<GLint, 4> viewport_{};
};

/// An array that a shader reads a `vec4` at a time, from rows of `width` texels.
class DataTexture {
public:
    static constexpr GLsizei width = 2048;

    explicit DataTexture(int unit) : unit_(unit) {}

    template <class Values>
    void upload(const Values& values) {
        upload_bytes(std::as_bytes(std::span(values)));
    }

    void bind() const { texture_.bind(unit_); }

    /// The most `vec4`s that it takes: at least four million.
    static std::size_t capacity();

private:
    void upload_bytes(std::span<const std::byte> bytes);

    int unit_;
    GLsizei rows_ = 0;
    Texture texture_{GL_TEXTURE_2D};
};

/// A pair of shaders. Both are given their `#version` line and the frame's camera and light:
///
///     vec4 project(vec3 position);                           // for gl_Position
///     vec4 shade(vec3 position, vec3 normal, vec3 colour);   // the final colour, haze included
///
/// Positions and normals are in world space, and a normal may have any length. The colour is sRGB.
/// Shading for each vertex is much cheaper than for each pixel on a software renderer.
class Program : public GlObject {
public:
    /// Throws `std::runtime_error` with the compiler's log.
    Program(std::string_view vertex_source, std::string_view fragment_source);
    ~Program();

    void use() const;

    /// These set a uniform of the program, which must be in use.
    void set(const char* name, int value) const;
    void set(const char* name, float value) const;
    void set(const char* name, const glm::vec3& value) const;
    void set(const char* name, const glm::vec4& value) const;
    void set(const char* name, const glm::mat4& value) const;
};

}  // namespace demo
