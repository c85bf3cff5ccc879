/// @file
/// The C API, for C99 and for other languages. The CMake target is `orrery::c`.
///
///     OrreryHierarchy* scene;
///     OrreryNode tank;
///     orrery_hierarchy_create(NULL, &scene);
///     orrery_node_create(scene, ORRERY_NULL_NODE, NULL, &tank);
///     orrery_node_set_translation(scene, tank, &(OrreryVec3){10, 0, 0});
///     orrery_hierarchy_update(scene, NULL);
///     orrery_hierarchy_destroy(scene);
///
/// Each function does what the C++ call of the same name does, with the same cost, bits and rules
/// for threads; the C++ headers give those in full. These rules hold throughout:
///
/// - **Failure.** A function that can fail returns an `OrreryStatus`, and gives its results through
///   pointers. A refused call changes nothing. Where it was to make an object it gives null, and
///   for a node, `ORRERY_DEAD_NODE`. If it takes a hierarchy or a forest, that one's handler is
///   told too. No exception leaves a function, and none may leave a callback.
/// - **Null.** A pointer may be null only where its comment says so, or if it is an array of no
///   entries. A function that returns a plain value gives zero or null for a null object, and one
///   that destroys does nothing.
/// - **Ownership.** An object that you get as a plain pointer is yours, to destroy once. A const
///   pointer is borrowed from the object that gave it. Orrery keeps no array or struct of yours.
/// - **Strides** are in bytes, and arrays are read where they lie. See `ORRERY_PACKED`.
/// - **Structs that can grow** start with `struct_size`, which you set to their `sizeof`, also in
///   those that Orrery fills. A field that is zero has its default, except in `OrreryLayer`.
/// - **Lists.** A function with `capacity` and `count` writes the first `capacity` entries of its
///   list, and gives the length of the whole list in `count`.
/// - **Text** is UTF-8 that ends in a zero, on Windows too.
#pragma once

#include <orrery/c/archive.h>
#include <orrery/c/base.h>
#include <orrery/c/clip.h>
#include <orrery/c/commands.h>
#include <orrery/c/culling.h>
#include <orrery/c/forest.h>
#include <orrery/c/gltf.h>
#include <orrery/c/hierarchy.h>
#include <orrery/c/host.h>
#include <orrery/c/ik.h>
#include <orrery/c/model.h>
#include <orrery/c/node.h>
#include <orrery/c/orbits.h>
#include <orrery/c/playing.h>
#include <orrery/c/poser.h>
#include <orrery/c/rig.h>
#include <orrery/c/skeleton.h>
#include <orrery/c/skin.h>
#include <orrery/c/values.h>
