# Folders depend one way: each includes only those after it in the list app, ui, scenes, trials,
# baselines, rendering, framework.

add_subdirectory(baselines)

# All but main, for the tests to link too.
add_library(orrery_demo STATIC
    app/application.cpp
    app/command_line.cpp
    app/run.cpp
    app/window.cpp
    framework/block_scene.cpp
    framework/camera.cpp
    framework/canvas.cpp
    framework/scene.cpp
    framework/view.cpp
    framework/widgets.cpp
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
    scenes/crowd/block_cast.cpp
    scenes/crowd/cart.cpp
    scenes/crowd/character/character_cast.cpp
    scenes/crowd/character/character_panel.cpp
    scenes/crowd/character/handheld.cpp
    scenes/crowd/character/mannequin.cpp
    scenes/crowd/character/measures.cpp
    scenes/crowd/character/roles.cpp
    scenes/crowd/crowd.cpp
    scenes/crowd/crowd_figures.cpp
    scenes/crowd/crowd_trial.cpp
    scenes/crowd/fireworks.cpp
    scenes/crowd/rewinder.cpp
    scenes/crowd/square_pass.cpp
    scenes/crowd/steering/avoidance.cpp
    scenes/crowd/steering/cart_motion.cpp
    scenes/crowd/steering/errands.cpp
    scenes/crowd/steering/steering.cpp
    scenes/crowd/steering/visitors.cpp
    scenes/crowd/town/buildings.cpp
    scenes/crowd/town/furniture.cpp
    scenes/crowd/town/square_plan.cpp
    scenes/crowd/town/town_mesh.cpp
    scenes/figure/actor.cpp
    scenes/figure/body.cpp
    scenes/figure/butterfly.cpp
    scenes/figure/clips.cpp
    scenes/figure/figure.cpp
    scenes/figure/figure_file.cpp
    scenes/figure/figure_rig.cpp
    scenes/figure/foot_planter.cpp
    scenes/figure/footprints.cpp
    scenes/figure/gaze.cpp
    scenes/figure/outfit.cpp
    scenes/figure/park.cpp
    scenes/figure/shadow_mask.cpp
    scenes/figure/terrain.cpp
    scenes/galaxy/galaxy.cpp
    scenes/galaxy/galaxy_trial.cpp
    scenes/galaxy/spiral.cpp
    scenes/model_drawing/detail_levels.cpp
    scenes/model_drawing/gpu_primitive.cpp
    scenes/model_drawing/mesh_switches.cpp
    scenes/model_drawing/model_painter.cpp
    scenes/model_drawing/model_parts.cpp
    scenes/model_drawing/model_poses.cpp
    scenes/model_drawing/texture_images.cpp
    scenes/scene_list.cpp
    scenes/solar.cpp
    scenes/tank.cpp
    scenes/true_scale.cpp
    scenes/viewer/bones.cpp
    scenes/viewer/clip_list.cpp
    scenes/viewer/humanoid_names.cpp
    scenes/viewer/model_pass.cpp
    scenes/viewer/viewer.cpp
    scenes/viewer/viewer_panel.cpp
    scenes/viewer/viewer_trial.cpp
    trials/baseline_character.cpp
    trials/character_trial.cpp
    trials/trial.cpp
    ui/comparison.cpp
    ui/editor.cpp
    ui/gui.cpp
    ui/inspector.cpp
    ui/layout.cpp
    ui/outline.cpp
    ui/panels.cpp
    ui/scene_runner.cpp
    ui/speed.cpp
    ui/statistics.cpp
    ui/thread_sweep.cpp)
orrery_configure(orrery_demo)
target_include_directories(orrery_demo PUBLIC .)
target_compile_definitions(orrery_demo PUBLIC SDL_MAIN_HANDLED
                           PRIVATE ORRERY_DEMO_VERSION="${PROJECT_VERSION}")
target_link_libraries(orrery_demo
    PUBLIC orrery::gltf orrery_baselines orrery_imgui orrery_stb
    PRIVATE CLI11::CLI11 meshoptimizer::meshoptimizer)

if(NOT MSVC)
    # Lets loops that take square roots use SIMD.
    target_compile_options(orrery_demo PRIVATE -fno-math-errno)
    # CLI11 is slow to optimise, and runs once.
    set_source_files_properties(app/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

# Parsing glm is most of the cost of each small file.
set_target_properties(orrery_demo PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 9)
set_source_files_properties(app/command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(EMSCRIPTEN)
    add_subdirectory(web)
else()
    orrery_add_program(orrery-demo main.cpp)
    target_link_libraries(orrery-demo PRIVATE orrery_demo)
endif()
