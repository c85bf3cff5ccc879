#pragma once

// ORRERY_SHARED comes with the CMake targets of a shared build. CMake itself defines
// <target>_EXPORTS while it compiles that target.
#if defined(_WIN32)
#define ORRERY_SHARED_EXPORT __declspec(dllexport)
#define ORRERY_SHARED_IMPORT __declspec(dllimport)
#else
#define ORRERY_SHARED_EXPORT __attribute__((visibility("default")))
#define ORRERY_SHARED_IMPORT __attribute__((visibility("default")))
#endif

#if defined(ORRERY_SHARED)
#define ORRERY_EXPORT ORRERY_SHARED_EXPORT
#define ORRERY_IMPORT ORRERY_SHARED_IMPORT
#else
#define ORRERY_EXPORT
#define ORRERY_IMPORT
#endif

#if defined(orrery_EXPORTS)
#define ORRERY_API ORRERY_EXPORT
#else
#define ORRERY_API ORRERY_IMPORT
#endif

#if defined(orrery_animation_EXPORTS)
#define ORRERY_ANIMATION_API ORRERY_EXPORT
#else
#define ORRERY_ANIMATION_API ORRERY_IMPORT
#endif

#if defined(orrery_gltf_EXPORTS)
#define ORRERY_GLTF_API ORRERY_EXPORT
#else
#define ORRERY_GLTF_API ORRERY_IMPORT
#endif
