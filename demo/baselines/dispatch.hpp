// The benchmarks build their peers for one machine, with -march=native. A demo is taken to other
// machines, so each hot loop is compiled twice, and the CPU decides which one runs. A whole file
// built with -mavx2 would not be safe: the linker may pick its copy of any inline function.
#pragma once

namespace demo {

/// Calls `body`, with all that it calls inlined.
template <class Body>
[[gnu::flatten]] void run_flat(const Body& body) {
    body();
}

#if defined(__x86_64__) && defined(__GNUC__)

extern const bool has_avx2;

template <class Body>
[[gnu::flatten, gnu::target("avx2,fma")]] void run_with_avx2(const Body& body) {
    body();
}

/// As `run_flat`, with the best instructions for this CPU.
template <class Body>
void run_tuned(const Body& body) {
    has_avx2 ? run_with_avx2(body) : run_flat(body);
}

#else

template <class Body>
void run_tuned(const Body& body) {
    run_flat(body);
}

#endif

}  // namespace demo
