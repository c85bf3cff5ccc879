#pragma once

#include "support/catch.hpp"

#include <functional>

#if __has_include(<pthread.h>)
#include <pthread.h>
#endif

namespace orrery::test {

/// Runs `body` on a stack of 64 KiB; or, where that cannot be chosen, on the caller's.
inline void on_small_stack(std::function<void()> body) {
#if __has_include(<pthread.h>)
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstacksize(&attributes, 64 * 1024) == 0);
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
