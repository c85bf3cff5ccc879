if(ORRERY_BUILD_DEMO)
    orrery_add_test(demo
        SOURCES app/application_test.cpp framework/camera_test.cpp framework/canvas_test.cpp
                ui/editor_test.cpp ui/outline_test.cpp ui/scene_runner_test.cpp
                ui/comparison_test.cpp ui/layout_test.cpp trials/trial_test.cpp
        LIBRARIES orrery_demo)
    # Mesa forgives what OpenGL 3.3 forbids, unless it is told to be such a driver.
    set(strict_gl MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330
                  MESA_EXTENSION_OVERRIDE=-GL_ARB_ES2_compatibility)
    add_test(NAME demo-strict-gl COMMAND orrery-test-demo)
    set_tests_properties(demo-strict-gl PROPERTIES ENVIRONMENT "${strict_gl}")
    add_subdirectory(scenes)
endif()
if(ORRERY_BUILD_POSE)
    add_subdirectory(pose)
endif()
