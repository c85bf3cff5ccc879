#include "ui/gui.hpp"

#include "framework/widgets.hpp"
#include "rendering/frame_block.hpp"

#include <SDL_mouse.h>
#include <imgui_impl_opengl3.h>
#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_sdl2.h>
#else
#include <imgui_impl_sdl.h>
#endif

#include <cmath>
#include <fstream>

namespace demo {
namespace {

/// The first of the system's usual fonts that is there, or else ImGui's own.
void load_font(const Gui::Scale& scale) {
    ImGuiIO& io = ImGui::GetIO();
    io.FontGlobalScale = 1 / scale.density;
    ImFontConfig config;
    for (const char* path :
         {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
          "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
          "/System/Library/Fonts/Supplemental/Verdana.ttf", "C:/Windows/Fonts/verdana.ttf"}) {
        if (std::ifstream(path)) {
            config.RasterizerMultiply = 1.25F;
            // The second is for headlines.
            for (const float size : {14.0F, 22.4F}) {
                io.Fonts->AddFontFromFileTTF(path, std::round(size * scale.size * scale.density),
                                             &config);
            }
            return;
        }
    }
    config.SizePixels = std::round(13 * scale.size * scale.density);
    io.Fonts->AddFontDefault(&config);
}

void set_style(float size) {
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {7, 3};
    style.ItemSpacing = {7, 5};
    style.WindowRounding = 8;
    style.ChildRounding = style.FrameRounding = style.PopupRounding = style.GrabRounding = 4;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 9;
    style.ScaleAllSizes(size);

    const auto paint = [&](Colour colour, std::initializer_list<ImGuiCol> uses) {
        for (const ImGuiCol use : uses) {
            style.Colors[use] = to_imgui(colour);
        }
    };
    paint(rgb(0xE9ECF4), {ImGuiCol_Text});
    paint(rgb(0x929BB3), {ImGuiCol_TextDisabled});
    paint(rgb(0x0E111B, 236), {ImGuiCol_WindowBg});
    paint(rgb(0x161B2A), {ImGuiCol_PopupBg});
    paint(rgb(0x000000, 70), {ImGuiCol_ChildBg});
    paint(rgb(0x000000, 0), {ImGuiCol_ScrollbarBg});
    paint(rgb(0x8FA3D9, 36), {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_FrameBg});
    paint(rgb(0x8FA3D9, 52),
          {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_Tab, ImGuiCol_ScrollbarGrab});
    paint(rgb(0x8FA3D9, 84),
          {ImGuiCol_ButtonHovered, ImGuiCol_FrameBgHovered, ImGuiCol_HeaderHovered});
    paint(rgb(0x8FA3D9, 120),
          {ImGuiCol_ButtonActive, ImGuiCol_FrameBgActive, ImGuiCol_HeaderActive});
    paint(rgb(0xFFB547, 60), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
    paint(accent_colour, {ImGuiCol_CheckMark, ImGuiCol_DragDropTarget, ImGuiCol_PlotHistogram});
}

}  // namespace

Gui::Gui(SDL_Window* window, void* context, const Scale& scale) : scale_(scale) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    load_font(scale);
    set_style(scale.size);
    ImGui_ImplSDL2_InitForOpenGL(window, context);
    ImGui_ImplOpenGL3_Init(glsl_version);
}

Gui::~Gui() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

void Gui::handle(const SDL_Event& event) { ImGui_ImplSDL2_ProcessEvent(&event); }

bool Gui::wants_mouse() const { return ImGui::GetIO().WantCaptureMouse; }

bool Gui::wants_keys() const { return ImGui::GetIO().WantTextInput; }

void Gui::begin_frame() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
#if IMGUI_VERSION_NUM < 18700
    // This back end polls the desktop's pointer position, which under X11 misses a pointer that a
    // program has moved.
    if (SDL_GetMouseFocus() != nullptr) {
        int x = 0;
        int y = 0;
        SDL_GetMouseState(&x, &y);
        ImGui::GetIO().MousePos = {static_cast<float>(x), static_cast<float>(y)};
    }
#endif
    ImGui::NewFrame();
}

void Gui::draw() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace demo
