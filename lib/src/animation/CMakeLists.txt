orrery_add_library(orrery_animation animation
    advance.cpp
    clip.cpp
    clip_packing.cpp
    clip_tracks.cpp
    compact.cpp
    compact_poser.cpp
    instance_table.cpp
    joint_nodes.cpp
    joint_rows.cpp
    joint_walk.cpp
    joint_weights.cpp
    joint_writer.cpp
    mix.cpp
    mixer.cpp
    palettes.cpp
    playback.cpp
    playing.cpp
    rig.cpp
    sampler.cpp
    skeleton.cpp
    skin.cpp)
target_link_libraries(orrery_animation PUBLIC orrery )
