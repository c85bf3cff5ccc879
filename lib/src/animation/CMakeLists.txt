orrery_add_library(orrery_animation animation
    advance.cpp
    clip.cpp
    instance_table.cpp
    joint_weights.cpp
    mixer.cpp
    palettes.cpp
    playback.cpp
    playing.cpp
    rig.cpp
    sampler.cpp
    skeleton.cpp
    skin.cpp)
target_link_libraries(orrery_animation PUBLIC orrery)
