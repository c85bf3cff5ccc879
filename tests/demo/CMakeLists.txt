orrery_add_test(demo
    SOURCES application_test.cpp player_test.cpp scenes_test.cpp
    LIBRARIES orrery_demo)
