orrery_add_test(crowd
    SOURCES crowd_test.cpp figure_test.cpp steering_test.cpp viewer_test.cpp
    LIBRARIES orrery_demo)
