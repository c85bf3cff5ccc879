#pragma once

/// For the few functions in a hot loop that compilers find too long to inline.
#if defined(_MSC_VER)
#define ORRERY_INLINE __forceinline
#else
#define ORRERY_INLINE inline __attribute__((always_inline))
#endif
