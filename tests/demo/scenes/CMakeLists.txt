orrery_add_test(demo-scenes
    SOURCES crowd/crowd_test.cpp crowd/steering_test.cpp figure/figure_test.cpp scenes_test.cpp
            viewer/viewer_test.cpp
    LIBRARIES orrery_demo)
