#include "rendering/gl.hpp"

#include <SDL_video.h>

#include <stdexcept>
#include <string>

namespace demo {
namespace {

template <class Function>
void load_function(Function& function, const char* name) {
    function = reinterpret_cast<Function>(SDL_GL_GetProcAddress(name));
    if (function == nullptr) {
        throw std::runtime_error(std::string("OpenGL 3.3 is needed, but the driver has no ") +
                                 name);
    }
}

}  // namespace

void load_gl() {
#define DEMO_GL_LOAD(name) load_function(name, #name);
    DEMO_GL_FUNCTIONS(DEMO_GL_LOAD)
#undef DEMO_GL_LOAD
}

}  // namespace demo
