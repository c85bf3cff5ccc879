#include "jobs/unloading.hpp"

#if defined(_WIN32)
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <atomic>
#include <chrono>
#include <thread>

namespace orrery::detail {
namespace {

void keep_loaded(const void* address) {
#if defined(_WIN32)
    HMODULE module = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       static_cast<LPCWSTR>(address), &module);
#else
    if (Dl_info module{};
        dladdr(address, &module) != 0 &&
        dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) == nullptr) {
        dlerror();  // It is the program itself, and the host must not find this error.
    }
#endif
}

/// The workers sleep in oneTBB's code for good, so that stays loaded. Ours may go, so that a plugin
/// can be loaded anew; but a worker reports its task done a few instructions before it leaves
/// our code, and oneTBB has no call that waits for that. So the module lingers after a run.
class Unloading {
public:
    using Clock = std::chrono::steady_clock;

    explicit Unloading(const void* in_pool_module) { keep_loaded(in_pool_module); }
    Unloading(const Unloading&) = delete;
    Unloading& operator=(const Unloading&) = delete;
    ~Unloading() { std::this_thread::sleep_until(last_run.load() + std::chrono::milliseconds(20)); }

    std::atomic<Clock::time_point> last_run{};
};

}  // namespace

void prepare_for_unloading(const void* in_pool_module) noexcept {
    static Unloading unloading(in_pool_module);
    unloading.last_run.store(Unloading::Clock::now(), std::memory_order_relaxed);
}

}  // namespace orrery::detail
