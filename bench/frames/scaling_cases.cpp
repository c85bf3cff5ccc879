#include "frames/scaling_cases.hpp"

#include <chrono>
#include <thread>

namespace bench {
namespace {

template <class Work>
double nanoseconds_of(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
        .count();
}

// Claims to have `cores` cores, but runs the tasks one after another, and times them.
class TimingExecutor final : public orrery::Executor {
public:
    struct Totals {
        double calls = 0;
        double inside_ns = 0;
    };

    explicit TimingExecutor(std::size_t cores) : cores_(cores) {}

    std::size_t concurrency() const noexcept override { return cores_; }

    void run(std::size_t tasks, orrery::Job job) noexcept override {
        const double time = nanoseconds_of([&] {
            for (std::size_t task = 0; task < tasks; ++task) {
                job(task);
            }
        });
        totals.calls += 1;
        totals.inside_ns += time;
    }

    Totals totals;

private:
    std::size_t cores_;
};

}  // namespace

Case serial_case(const FrameSpec& frame, std::size_t cores) {
    constexpr std::size_t frames = 2;
    Label label = frame.label;
    label.work.insert(0, "serial-");
    label.threads = cores;
    const auto make = [=](GroupCache& cache) {
        TimingExecutor& executor = cache.get(
            "executor " + label.name(), [&] { return std::make_shared<TimingExecutor>(cores); });
        Workload work = frame.make(cache, {.executor = &executor});
        work.begin = [&executor, warm_up = work.frame] {
            warm_up();
            executor.totals = {};
        };
        work.end = [&executor](Counters& counters) {
            const double whole = counters.at("ns_per_frame");
            const double outside = whole - executor.totals.inside_ns / frames;
            counters["serial_share"] = outside / whole;
            counters["barriers"] = executor.totals.calls / frames;
        };
        return work;
    };
    return {.label = label, .make = make, .frames = frames, .rounds = 3};
}

Case paced_case(const FrameSpec& frame, std::size_t threads) {
    FrameSpec paced = frame;
    paced.label.work.insert(0, "paced-");
    paced.baseline = threads == 1 ? "" : paced.label.name();
    paced.make = [make = frame.make](GroupCache& cache, const orrery::Options& options) {
        Workload work = make(cache, options);
        work.begin = work.frame;
        work.prepare = [] { std::this_thread::sleep_for(std::chrono::milliseconds(8)); };
        return work;
    };
    Case result = frame_case(paced, threads);
    result.frames = 30;
    return result;
}

}  // namespace bench
