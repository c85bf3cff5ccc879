// What OpenGL 3.3 core and WebGL 2 have in common. Within `namespace demo` its functions are
// pointers under their usual names, so the program links no OpenGL library, and can say so when the
// machine has none.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>

// clang-format off
#define DEMO_GL_FUNCTIONS(X) \
    X(glActiveTexture) X(glAttachShader) X(glBindBuffer) X(glBindBufferBase) \
    X(glBindTexture) X(glBindVertexArray) X(glBlendFunc) X(glBufferData) \
    X(glClear) X(glClearColor) X(glCompileShader) X(glCreateProgram) \
    X(glCreateShader) X(glDeleteBuffers) X(glDeleteProgram) X(glDeleteShader) X(glDeleteTextures) \
    X(glDeleteVertexArrays) X(glDepthFunc) X(glDepthMask) X(glDisable) X(glDrawArrays) \
    X(glDrawArraysInstanced) X(glDrawElementsInstanced) X(glEnable) \
    X(glEnableVertexAttribArray) X(glFinish) X(glFrontFace) \
    X(glGenBuffers) X(glGenerateMipmap) X(glGenTextures) \
    X(glGenVertexArrays) X(glGetError) X(glGetIntegerv) X(glGetProgramInfoLog) X(glGetProgramiv) \
    X(glGetShaderInfoLog) X(glGetShaderiv) X(glGetString) X(glGetUniformBlockIndex) \
    X(glGetUniformLocation) X(glLinkProgram) X(glReadPixels) X(glShaderSource) \
    X(glStencilFunc) X(glStencilOp) X(glTexSubImage2D) X(glTexImage2D) X(glTexParameteri) \
    X(glUniform1f) X(glUniform1i) X(glUniform3fv) X(glUniform4fv) X(glUniformBlockBinding) \
    X(glUniformMatrix4fv) X(glUseProgram) X(glVertexAttribDivisor) X(glVertexAttribIPointer) \
    X(glVertexAttribPointer) X(glViewport) \
    X(glBindFramebuffer) X(glDeleteFramebuffers) X(glDrawBuffers) X(glFramebufferTexture2D) \
    X(glCheckFramebufferStatus) X(glGenFramebuffers) X(glReadBuffer) X(glScissor)
// clang-format on

namespace demo {

#ifdef __EMSCRIPTEN__
inline constexpr bool in_browser = true;
#else
inline constexpr bool in_browser = false;
#endif

#define DEMO_GL_DECLARE(name) inline auto name = static_cast<decltype(&::name)>(nullptr);
DEMO_GL_FUNCTIONS(DEMO_GL_DECLARE)
#undef DEMO_GL_DECLARE

/// Finds the functions of the current context. Throws `std::runtime_error` if one is missing.
void load_gl();

}  // namespace demo
