orrery_add_test(demo-scenes SHARED
    SOURCES arm_test.cpp crowd/behaviour_test.cpp crowd/crowd_test.cpp crowd/steering_test.cpp figure/figure_test.cpp
            figure/posing_test.cpp
            galaxy/galaxy_test.cpp solar_test.cpp tank_test.cpp true_scale_test.cpp
            viewer/looks_test.cpp viewer/viewer_test.cpp
            crowd/crowd_trial_test.cpp galaxy/galaxy_trial_test.cpp viewer/viewer_trial_test.cpp
            crowd/character_test.cpp
    LIBRARIES orrery_demo)
set_tests_properties(demo-scenes demo-scenes-shared PROPERTIES ENVIRONMENT "${strict_gl}")
