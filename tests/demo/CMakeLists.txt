if(ORRERY_BUILD_DEMO)
    orrery_add_test(demo
        SOURCES application_test.cpp player_test.cpp scenes_test.cpp
        LIBRARIES orrery_demo)
    add_subdirectory(crowd)
endif()
if(ORRERY_BUILD_POSE)
    add_subdirectory(pose)
endif()
