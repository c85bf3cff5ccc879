# Folders depend one way: app > ui > player > scenes > rendering, widgets > stage. The larger scenes
# have their parts in crowd, town, figure and model.

find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
orrery_find_dependency(meshoptimizer meshoptimizer::meshoptimizer)
pkg_check_modules(demo_packages REQUIRED IMPORTED_TARGET sdl2 imgui stb)
find_path(ORRERY_IMGUI_BACKENDS imgui_impl_opengl3.h
          HINTS ${demo_packages_INCLUDE_DIRS} PATH_SUFFIXES backends REQUIRED)

# All but main, for the tests to link too.
add_library(orrery_demo STATIC
    app/application.cpp
    app/command_line.cpp
    app/run.cpp
    app/window.cpp
    crowd/avoidance.cpp
    crowd/square_pass.cpp
    crowd/steering.cpp
    crowd/townsfolk.cpp
    crowd/visible_blocks.cpp
    figure/clips.cpp
    figure/outfit.cpp
    figure/troupe.cpp
    model/bones.cpp
    model/model_parts.cpp
    model/model_pass.cpp
    player/editor.cpp
    player/outline.cpp
    player/player.cpp
    player/textbook_tree.cpp
    rendering/frame_block.cpp
    rendering/gl.cpp
    rendering/gl_objects.cpp
    rendering/globe_painter.cpp
    rendering/glow_painter.cpp
    rendering/ground_painter.cpp
    rendering/line_painter.cpp
    rendering/renderer.cpp
    rendering/sky_painter.cpp
    rendering/solid_painter.cpp
    scenes/arm.cpp
    scenes/crowd.cpp
    scenes/figure.cpp
    scenes/galaxy.cpp
    scenes/scene_list.cpp
    scenes/solar.cpp
    scenes/spiral.cpp
    scenes/tank.cpp
    scenes/true_scale.cpp
    scenes/viewer.cpp
    stage/block_scene.cpp
    stage/camera.cpp
    stage/canvas.cpp
    stage/scene.cpp
    stage/view.cpp
    town/buildings.cpp
    town/furniture.cpp
    town/plaza.cpp
    town/town_mesh.cpp
    ui/gui.cpp
    ui/inspector.cpp
    ui/panels.cpp
    ui/statistics.cpp
    widgets/widgets.cpp)
orrery_configure(orrery_demo)
target_include_directories(orrery_demo PUBLIC .)
target_include_directories(orrery_demo SYSTEM PRIVATE ${ORRERY_IMGUI_BACKENDS})
target_compile_definitions(orrery_demo PUBLIC SDL_MAIN_HANDLED
                           PRIVATE ORRERY_DEMO_VERSION="${PROJECT_VERSION}")
target_link_libraries(orrery_demo
    PUBLIC orrery::gltf PkgConfig::demo_packages
    PRIVATE CLI11::CLI11 meshoptimizer::meshoptimizer ${CMAKE_DL_LIBS})

if(NOT MSVC)
    # Lets loops that take square roots use SIMD.
    target_compile_options(orrery_demo PRIVATE -fno-math-errno)
    # CLI11 is slow to optimise, and runs once.
    set_source_files_properties(app/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

# Parsing glm is most of the cost of each small file.
set_target_properties(orrery_demo PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 9)
set_source_files_properties(app/command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(orrery-demo main.cpp)
orrery_configure(orrery-demo)
target_link_libraries(orrery-demo PRIVATE orrery_demo)
