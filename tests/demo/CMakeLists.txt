if(ORRERY_BUILD_DEMO)
    orrery_add_test(demo
        SOURCES app/application_test.cpp ui/player_test.cpp
        LIBRARIES orrery_demo)
    add_subdirectory(scenes)
endif()
if(ORRERY_BUILD_POSE)
    add_subdirectory(pose)
endif()
