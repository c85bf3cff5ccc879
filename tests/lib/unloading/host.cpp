// Usage: orrery-test-unloading PLUGIN goes|may-stay
// Loads a plugin, runs it and unloads it, again and again, as an editor's hot reloading does.
#if defined(_WIN32)
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <chrono>
#include <cstdio>
#include <string_view>
#include <thread>

namespace {

/// What the plugin returns, or -1.
int load_and_run(const char* path) {
    using Run = int (*)();
#if defined(_WIN32)
    const HMODULE plugin = LoadLibraryA(path);
    const auto run =
        reinterpret_cast<Run>(reinterpret_cast<void*>(GetProcAddress(plugin, "run_plugin")));
    const int calls = run != nullptr ? run() : -1;
    FreeLibrary(plugin);
#else
    void* const plugin = dlopen(path, RTLD_NOW);
    if (plugin == nullptr) {
        return -1;
    }
    const int calls = reinterpret_cast<Run>(dlsym(plugin, "run_plugin"))();
    dlclose(plugin);
#endif
    return calls;
}

}  // namespace

int main(int argc, char** argv) {
    for (int round = 0; argc == 3 && round < 12; ++round) {
        const int calls = load_and_run(argv[1]);
        if (calls < 1 || (calls != 1 && std::string_view(argv[2]) == "goes")) {
            std::printf("In round %d the plugin has given %d, and not 1.\n", round, calls);
            return 1;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(round % 3 * 5));
    }
    return argc == 3 ? 0 : 2;
}
