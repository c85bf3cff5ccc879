#include "app/run.hpp"

#include "app/application.hpp"
#include "framework/widgets.hpp"

#include <SDL_video.h>

#include <algorithm>
#include <exception>
#include <iomanip>
#include <numeric>
#include <ostream>

namespace demo {
namespace {

/// The mean without the lowest and the highest tenth; 0 for no frames. Not the median, which is 0
/// for work that only every other frame does.
double trimmed_mean(std::span<const FrameCost> costs, double (*read)(const FrameCost&)) {
    std::vector<double> values(costs.size());
    std::transform(costs.begin(), costs.end(), values.begin(), read);
    std::sort(values.begin(), values.end());
    const std::size_t dropped = values.size() / 10;
    const std::span kept = std::span(values).subspan(dropped, values.size() - 2 * dropped);
    return kept.empty()
               ? 0
               : std::accumulate(kept.begin(), kept.end(), 0.0) / static_cast<double>(kept.size());
}

void print_timings(const SceneRunner& runner, const std::vector<FrameCost>& costs,
                   std::ostream& out) {
    const orrery::Hierarchy& hierarchy = runner.scene().hierarchy;
    out << runner.entry().name << ": " << with_commas(hierarchy.size()) << " nodes, "
        << hierarchy.level_count() << " levels, " << with_commas(runner.scene().nodes_updated)
        << " updated, " << orrery::describe(hierarchy.instruction_set())
        << ", threads: " << hierarchy.threads() << "\nMean of " << costs.size() << " frames:\n"
        << std::fixed;

    const auto print = [&](const char* name, double (*read)(const FrameCost&)) {
        const double milliseconds = trimmed_mean(costs, read);
        out << "  " << std::left << std::setw(11) << name << std::right << std::setw(9)
            << std::setprecision(3) << milliseconds << " ms\n";
        return milliseconds;
    };
    print("simulation", [](const FrameCost& cost) { return cost.parts.simulation; });
    print("animation", [](const FrameCost& cost) { return cost.parts.animation; });
    print("IK", [](const FrameCost& cost) { return cost.parts.ik; });
    print("update", [](const FrameCost& cost) { return cost.parts.update; });
    print("output", [](const FrameCost& cost) { return cost.parts.output; });
    print("(Orrery)", [](const FrameCost& cost) { return cost.parts.orrery(); });
    print("drawing", [](const FrameCost& cost) { return cost.parts.drawing; });
    const double whole = print("frame", [](const FrameCost& cost) { return cost.whole; });
    out << std::setprecision(1) << 1000 / whole << " frames a second\n";
}

void print_comparison(const Comparison& comparison, std::ostream& out) {
    const Speeds* speeds = comparison.speeds();
    if (speeds == nullptr) {
        out << comparison.remark() << '\n';
        return;
    }
    out << '\n'
        << speeds->headline() << " posed in a millisecond. A frame of " << speeds->work.summary
        << ", with " << with_count(speeds->rounds.back().nodes, speeds->work.noun) << " posed:\n";
    for (const Turn turn : speeds->turns()) {
        out << "  " << std::left << std::setw(24) << speeds->name_of(turn) << std::right
            << std::setw(11) << with_unit(speeds->milliseconds(turn), 3, " ms")
            << (turn != plain_loop ? "   " + with_unit(speeds->ratio(turn), 2, " times as fast")
                                   : "")
            << '\n';
    }
    out << speeds->method() << '\n';
}

void run_fixed_steps(Application& application, const CommandLine& line, std::ostream& out) {
    constexpr int usual_frames = 120;
    const int frames = line.frames.value_or(usual_frames);
    SDL_GL_SetSwapInterval(0);
    // Two untimed frames, in which shaders are compiled and the panels find their sizes.
    application.draw_frame(0);
    application.draw_frame(0);

    std::vector<FrameCost> costs;
    Picture picture;
    for (bool last = false; !last;) {
        last = application.closed() || std::ssize(costs) + 1 == frames;
        if (last) {
            // Before the frame, so that its picture has the figures, in a panel that fits them.
            application.settle_comparison();
            application.draw_frame(0);
        }
        double milliseconds = 0;
        {
            const Stopwatch watch(milliseconds);
            application.draw_frame(fixed_step);
        }
        if (last && !line.screenshot.empty()) {
            picture = application.window().capture();
        }
        {
            const Stopwatch watch(milliseconds);
            application.window().present();
        }
        application.runner().record(milliseconds);
        costs.push_back(application.runner().history().back());
    }
    print_timings(application.runner(), costs, out);
    print_comparison(application.runner().comparison(), out);
    if (!line.screenshot.empty()) {
        picture.save_png(line.screenshot);
        out << "Saved " << line.screenshot.string() << '\n';
    }
}

void run_application(CommandLine line, std::ostream& out) {
    const std::filesystem::path& file = line.settings.file;
    if (std::error_code ignored; !file.empty() && !is_regular_file(file, ignored)) {
        throw std::runtime_error("there is no file '" + file.string() + "'");
    }
    Application application(line);
    const Window& window = application.window();
    if (window.off_screen()) {
        out << "No display: rendering off screen, with " << window.renderer_name() << std::endl;
        if (!line.frames && line.screenshot.empty()) {
            line.screenshot = "orrery-" + std::string(line.scene->name) + ".png";
        }
    }
    if (line.frames || !line.screenshot.empty()) {
        return run_fixed_steps(application, line, out);
    }
    SDL_GL_SetSwapInterval(1);
    while (!application.closed()) {
        application.run_frame();
    }
}

}  // namespace

int run(std::span<const char* const> arguments, std::ostream& out, std::ostream& errors) {
    std::optional<CommandLine> line;
    try {
        line = parse_command_line(arguments);
        if (line->help.empty()) {
            run_application(*line, out);
        }
        out << line->help;
        return 0;
    } catch (const std::bad_alloc&) {
        errors << "orrery-demo: out of memory: try a lower --count or --size\n";
    } catch (const std::exception& error) {
        errors << "orrery-demo: " << error.what() << '\n';
    }
    return line ? 1 : 2;
}

}  // namespace demo
