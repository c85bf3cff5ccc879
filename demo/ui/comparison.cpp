#include "ui/comparison.hpp"

#include "framework/widgets.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <new>
#include <sstream>
#include <utility>

namespace demo {
namespace {

/// A turn that is too short for the clock counts as this, so that every ratio is finite.
constexpr double shortest_turn = 1e-6;
/// Frames are repeated for about so many milliseconds, since a browser's clock is coarse.
constexpr double wanted_turn = 2;
/// Holds the digits still in a scene whose turns cost next to nothing.
constexpr double least_rest_seconds = 0.1;
/// A best time counts if so many rounds, itself included, come within this factor of it.
constexpr std::ptrdiff_t least_agreeing = 3;
constexpr double most_spread = 1.25;

double nanoseconds_in(const Round& round, Turn turn) {
    return 1e6 * round.milliseconds[turn] / static_cast<double>(round.nodes);
}

}  // namespace

bool Speeds::steady() const {
    return !rounds.empty() && std::all_of(turns().begin(), turns().end(), [&](Turn turn) {
        const double limit = most_spread * nanoseconds_a_node(turn);
        return std::count_if(rounds.begin(), rounds.end(), [&](const Round& round) {
                   return nanoseconds_in(round, turn) <= limit;
               }) >= least_agreeing;
    });
}

double Speeds::nanoseconds_a_node(Turn turn) const {
    double best = nanoseconds_in(rounds.front(), turn);
    for (const Round& round : rounds) {
        best = std::min(best, nanoseconds_in(round, turn));
    }
    return best;
}

double Speeds::milliseconds(Turn turn) const {
    return nanoseconds_a_node(turn) * static_cast<double>(rounds.back().nodes) / 1e6;
}

std::string Speeds::headline() const {
    const double thousands = std::max(std::round(1e3 / nanoseconds_a_node(turns().front())), 1.0);
    return with_count(1000 * static_cast<std::size_t>(thousands), work.noun);
}

std::string Speeds::name_of(Turn turn) const {
    const std::size_t used = turn == orrery_on_many ? threads : 1;
    return (turn == plain_loop ? "plain loop, " : "Orrery, ") + std::to_string(used) +
           (used == 1 ? " thread" : " threads");
}

std::string Speeds::method() const {
    const Disagreement& gap = rounds.back().gap;
    std::ostringstream text;
    text.precision(1);
    text << "Each animates, composes, culls and writes 3x4 matrices for 1/60 s, in its own copy.\n"
         << "The plain loop is optimised, on glm's SIMD types with " << baseline_instructions()
         << ", and uses " << work.shortcut << ".\nEach time is the best of " << rounds.size()
         << " rounds. In the last, matrices differed by " << std::scientific << gap.entries
         << " at most, and " << gap.culled_by_one << " things were culled differently.";
    return text.str();
}

std::span<const Turn> Speeds::turns() const {
    static constexpr std::array all{orrery_on_many, orrery_on_one, plain_loop};
    return std::span(all).subspan(threads == 1 ? 1 : 0);
}

Clocks Clocks::now() {
    const double wall = std::chrono::duration<double, std::milli>(
                            std::chrono::steady_clock::now().time_since_epoch())
                            .count();
#if defined(__linux__) || defined(__APPLE__)
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return {wall,
            1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec)};
#else
    return {wall, wall};
#endif
}

void Comparison::step(const View& view, double real_seconds) {
    rest_seconds_ -= real_seconds;
    // The first rounds do not wait, so that there are figures at once.
    const double start = clocks_().wall;
    if ((rest_seconds_ <= 0 || rounds_tried_ < 4) && take_turn(view)) {
        rest_seconds_ = std::max((clocks_().wall - start) / 1000 / time_share, least_rest_seconds);
    }
}

void Comparison::settle(const View& view) {
    turn_ = 0;
    for (std::size_t turn = 0;
         turn < (speeds_.steady() ? 1 : 4) * rounds_kept * turn_count || turn_ != 0; ++turn) {
        if (!take_turn(view)) {
            return;
        }
    }
}

const char* Comparison::remark() const {
    if (out_of_memory_) {
        return "There is no memory for the copies of the scene that the comparison needs.";
    }
    if (built_ && (!trial_ || (rounds_tried_ != 0 && nodes_ < fewest_to_gain))) {
        return "This scene is too small to gain: any method takes microseconds. Try the galaxy or "
               "the crowd, with a large count.";
    }
    if (!speeds_.steady()) {
        return rounds_tried_ < rounds_kept ? "Measuring..."
                                           : "The machine is too busy for a fair figure.";
    }
    return nullptr;
}

bool Comparison::take_turn(const View& view) {
    try {
        if (!std::exchange(built_, true)) {
            trial_ = scene_.make_trial();
        }
        if (trial_ && turn_ == 0) {
            const Trial::Work work = trial_->follow(view);
            if (speeds_.work.summary != work.summary ||
                speeds_.threads != scene_.hierarchy.threads()) {
                speeds_ = {work, scene_.hierarchy.threads()};
                rounds_tried_ = 0;
            }
            speeds_.work = work;
        }
        trial_ ? time_turn() : void();
    } catch (const std::bad_alloc&) {
        trial_.reset();
        out_of_memory_ = true;
    }
    return trial_ != nullptr;
}

void Comparison::time_turn() {
    Contender& contender = turn_ == plain_loop ? *trial_->plain : *trial_->orrery;
    contender.start(turn_ == orrery_on_many ? speeds_.threads : 1);
    const int frames = repeats_ * speeds_.work.frames;
    const auto run_frames = [&] {
        for (int frame = 0; frame < frames; ++frame) {
            contender.run_frame();
        }
    };
    run_frames();
    const Clocks start = clocks_();
    run_frames();
    const Clocks end = clocks_();
    round_.milliseconds[turn_] = std::max((end.wall - start.wall) / frames, shortest_turn);
    // With many threads, this one may rightly sleep while it waits for them.
    disturbed_ = turn_ != orrery_on_many &&
                 (disturbed_ || end.thread - start.thread < 0.9 * (end.wall - start.wall));

    turn_ = (turn_ + 1) % turn_count;
    if (turn_ == 0) {
        end_round();
    }
}

void Comparison::end_round() {
    const FrameOutput output = trial_->orrery->output();
    const Trial::Work& work = speeds_.work;
    round_.nodes = nodes_ =
        std::max<std::size_t>(work.fixed_nodes + work.nodes_if_visible * output.visible.size(), 1);
    round_.gap = disagreement(output, trial_->plain->output());
    repeats_ = static_cast<int>(std::clamp(
        std::ceil(wanted_turn / round_.milliseconds[orrery_on_one] / work.frames), 1.0, 16.0));
    std::vector<Round>& rounds = speeds_.rounds;
    // A view with far more or fewer things in it has other costs for each.
    if (!rounds.empty() &&
        4 * std::max(nodes_, rounds.front().nodes) > 5 * std::min(nodes_, rounds.front().nodes)) {
        rounds.clear();
        rounds_tried_ = 0;
    }
    ++rounds_tried_;

    // A disturbed round still ages the others, so that no old figure stays up under load.
    if (rounds.size() == rounds_kept || (disturbed_ && !rounds.empty())) {
        rounds.erase(rounds.begin());
    }
    if (!disturbed_ && nodes_ >= fewest_to_gain) {
        rounds.push_back(round_);
    }
}

}  // namespace demo
