#include "baselines/dispatch.hpp"

#include "baselines/contender.hpp"

namespace demo {

#if defined(__x86_64__) && defined(__GNUC__)

const bool has_avx2 = []() noexcept {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}();

const char* baseline_instructions() { return has_avx2 ? "AVX2 and FMA" : "SSE2"; }

#else

const char* baseline_instructions() { return "the compiler's default instructions"; }

#endif

}  // namespace demo
