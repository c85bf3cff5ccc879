#pragma once

#include "support/catch.hpp"

#include <algorithm>
#include <climits>
#include <functional>

#if __has_include(<pthread.h>) && !defined(_WIN32)
#include <pthread.h>
#endif

namespace orrery::test {

/// What Orrery promises to need at most. Sanitizers, and a lack of optimisation, make frames
/// larger.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || !defined(NDEBUG)
inline constexpr std::size_t small_stack_size = std::size_t{512} * 1024;
#else
inline constexpr std::size_t small_stack_size = std::size_t{64} * 1024;
#endif

/// Runs `body` on a stack of that size; or, where that cannot be chosen, on the caller's.
inline void on_small_stack(std::function<void()> body) {
#if __has_include(<pthread.h>) && !defined(_WIN32)
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstacksize(
                &attributes, std::max<std::size_t>(small_stack_size, PTHREAD_STACK_MIN)) == 0);
    const auto start = [](void* function) -> void* {
        (*static_cast<std::function<void()>*>(function))();
        return nullptr;
    };
    pthread_t thread{};
    REQUIRE(pthread_create(&thread, &attributes, start, &body) == 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
#else
    body();
#endif
}

}  // namespace orrery::test
