#include "rendering/gl_objects.hpp"

#include "rendering/frame_block.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <stdexcept>
#include <string>

namespace demo {
namespace {

void attach_shader(GLuint program, GLenum stage, std::string_view body) {
    const std::string source = glsl_version + (frame_glsl + std::string(body));
    const char* text = source.c_str();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);

    GLint compiled = 0;
    std::array<char, 2048> log{};
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, static_cast<GLsizei>(log.size()), nullptr, log.data());
    glAttachShader(program, shader);
    glDeleteShader(shader);
    if (compiled == 0) {
        glDeleteProgram(program);
        throw std::runtime_error(std::string("a shader did not compile: ") + log.data());
    }
}

}  // namespace

Buffer::Buffer() { glGenBuffers(1, &id_); }

Buffer::~Buffer() { glDeleteBuffers(1, &id_); }

void Buffer::upload_bytes(std::span<const std::byte> bytes, GLenum usage) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, id_);
    glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), usage);
}

VertexArray::VertexArray() { glGenVertexArrays(1, &id_); }

VertexArray::~VertexArray() { glDeleteVertexArrays(1, &id_); }

void VertexArray::attach(const Buffer& buffer, const Attribute& attribute) {
    bind();
    glBindBuffer(GL_ARRAY_BUFFER, buffer.id());
    const auto stride = static_cast<GLsizei>(attribute.stride);
    const auto* offset = std::bit_cast<const void*>(attribute.offset);
    if (attribute.type == GL_FLOAT || attribute.type == GL_UNSIGNED_BYTE) {
        glVertexAttribPointer(attribute.location, attribute.components, attribute.type,
                              attribute.type == GL_FLOAT ? GL_FALSE : GL_TRUE, stride, offset);
    } else {
        glVertexAttribIPointer(attribute.location, attribute.components, attribute.type, stride,
                               offset);
    }
    glVertexAttribDivisor(attribute.location, attribute.per_instance ? 1 : 0);
    glEnableVertexAttribArray(attribute.location);
}

void VertexArray::attach_indices(const Buffer& buffer) {
    bind();
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer.id());
}

void VertexArray::bind() const { glBindVertexArray(id_); }

Texture::Texture(GLenum target) : target_(target) { glGenTextures(1, &id_); }

Texture::~Texture() { glDeleteTextures(1, &id_); }

void Texture::bind(int unit) const {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target_, id_);
}

DepthTarget::DepthTarget(const Texture& depths, GLsizei side) {
    glGetIntegerv(GL_FRAMEBUFFER_BINDING, &screen_);
    glGetIntegerv(GL_VIEWPORT, viewport_.data());
    glGenFramebuffers(1, &id_);
    glBindFramebuffer(GL_FRAMEBUFFER, id_);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depths.id(), 0);
    // Before OpenGL 4.1 a framebuffer is incomplete if either of these names a colour that it
    // lacks.
    constexpr GLenum none = GL_NONE;
    glDrawBuffers(1, &none);
    glReadBuffer(GL_NONE);
    if (const GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
        status != GL_FRAMEBUFFER_COMPLETE) {
        restore();
        throw std::runtime_error("the driver cannot draw to a depth texture of side " +
                                 std::to_string(side) + ": framebuffer status " +
                                 std::to_string(status));
    }
    glViewport(0, 0, side, side);
}

DepthTarget::~DepthTarget() { restore(); }

void DepthTarget::restore() const {
    glBindFramebuffer(GL_FRAMEBUFFER, static_cast<GLuint>(screen_));
    glDeleteFramebuffers(1, &id_);
    glViewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
}

void DataTexture::upload_bytes(std::span<const std::byte> bytes) {
    const auto texels =
        static_cast<GLsizei>(std::min(bytes.size() / sizeof(glm::vec4), capacity()));
    const GLsizei rows = texels / width;
    bind();
    if (rows + 1 > rows_) {
        rows_ = std::min(rows + rows / 4 + 1, static_cast<GLsizei>(capacity() / width) + 1);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, width, rows_, 0, GL_RGBA, GL_FLOAT, nullptr);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    if (texels != 0) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, rows, GL_RGBA, GL_FLOAT, bytes.data());
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, rows, texels % width, 1, GL_RGBA, GL_FLOAT,
                        bytes.data() + sizeof(glm::vec4) * width * static_cast<std::size_t>(rows));
    }
}

std::size_t DataTexture::capacity() {
    // Asked once, since in a browser each question waits for the GPU's process.
    static const GLint rows = [] {
        GLint side = 0;
        glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
        return side - 1;
    }();
    return std::size_t{width} * static_cast<std::size_t>(rows);
}

Program::Program(std::string_view vertex_source, std::string_view fragment_source) {
    id_ = glCreateProgram();
    attach_shader(id_, GL_VERTEX_SHADER, vertex_source);
    attach_shader(id_, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(id_);

    GLint linked = 0;
    glGetProgramiv(id_, GL_LINK_STATUS, &linked);
    if (linked == 0) {
        std::array<char, 2048> log{};
        glGetProgramInfoLog(id_, static_cast<GLsizei>(log.size()), nullptr, log.data());
        glDeleteProgram(id_);
        throw std::runtime_error(std::string("shaders did not link: ") + log.data());
    }
    if (const GLuint block = glGetUniformBlockIndex(id_, "Frame"); block != GL_INVALID_INDEX) {
        glUniformBlockBinding(id_, block, frame_binding);
    }
}

Program::~Program() { glDeleteProgram(id_); }

void Program::use() const { glUseProgram(id_); }

void Program::set(const char* name, int value) const {
    glUniform1i(glGetUniformLocation(id_, name), value);
}

void Program::set(const char* name, float value) const {
    glUniform1f(glGetUniformLocation(id_, name), value);
}

void Program::set(const char* name, const glm::vec3& value) const {
    glUniform3fv(glGetUniformLocation(id_, name), 1, &value.x);
}

void Program::set(const char* name, const glm::vec4& value) const {
    glUniform4fv(glGetUniformLocation(id_, name), 1, &value.x);
}

void Program::set(const char* name, const glm::mat4& value) const {
    glUniformMatrix4fv(glGetUniformLocation(id_, name), 1, GL_FALSE, &value[0].x);
}

}  // namespace demo
