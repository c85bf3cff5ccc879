#pragma once

/// For the few functions in a hot loop that compilers find too long to inline.
#if defined(_MSC_VER)
#define ORRERY_INLINE __forceinline
#define ORRERY_INLINE_LAMBDA
#else
#define ORRERY_INLINE inline __attribute__((always_inline))
#define ORRERY_INLINE_LAMBDA __attribute__((always_inline))
#endif
