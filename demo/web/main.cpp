// The demo in a browser, which calls for each frame and so leaves no place for a loop.

#include "app/application.hpp"
#include "examples/thread_pool.hpp"

#include <SDL_events.h>
#include <emscripten/emscripten.h>
#include <emscripten/threading.h>

#include <exception>
#include <optional>

namespace {

class PoolExecutor final : public orrery::Executor {
public:
    explicit PoolExecutor(std::size_t threads) : pool_(threads) {}

    std::size_t concurrency() const noexcept override { return pool_.size(); }
    void run(std::size_t tasks, orrery::Job job) noexcept override { pool_.for_each(tasks, job); }

private:
    ThreadPool pool_;
};

std::optional<PoolExecutor> executor;
std::optional<demo::Application> application;

template <class Work>
void show_failure_of(const Work& work) {
    try {
        work();
    } catch (const std::exception& error) {
        emscripten_cancel_main_loop();
        EM_ASM({ Module.onFailure(UTF8ToString($0)); }, error.what());
    }
}

void run_frame() {
    show_failure_of([] {
        application->run_frame();
        demo::SceneRunner& runner = application->runner();
        EM_ASM({ Module.onFrame(UTF8ToString($0), $1); }, runner.entry().name,
               runner.scene().hierarchy.threads());
    });
}

}  // namespace

/// For a file that the page has put in Emscripten's file system.
extern "C" EMSCRIPTEN_KEEPALIVE void drop_file(const char* path) {
    SDL_Event event{};
    event.drop.type = SDL_DROPFILE;
    event.drop.file = SDL_strdup(path);
    SDL_PushEvent(&event);
}

int main(int argc, char** argv) {
    show_failure_of([&] {
        // The page has started a worker for each thread but this one, where it can have any.
        const int threads =
            emscripten_has_threading_support() ? EM_ASM_INT(return Module.workers) + 1 : 1;
        demo::shared_executor = &executor.emplace(static_cast<std::size_t>(threads));
        application.emplace(demo::parse_command_line({argv, static_cast<std::size_t>(argc)}));
        emscripten_set_main_loop(run_frame, 0, false);
    });
}
