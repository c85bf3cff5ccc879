if(ORRERY_BUILD_DEMO)
    orrery_add_test(demo
        SOURCES app/application_test.cpp framework/camera_test.cpp framework/canvas_test.cpp
                ui/editor_test.cpp ui/outline_test.cpp ui/scene_runner_test.cpp
                ui/textbook_tree_test.cpp
        LIBRARIES orrery_demo)
    add_subdirectory(scenes)
endif()
if(ORRERY_BUILD_POSE)
    add_subdirectory(pose)
endif()
