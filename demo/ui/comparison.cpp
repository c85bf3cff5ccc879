#include "ui/comparison.hpp"

#include <algorithm>
#include <limits>
#include <sstream>
#include <utility>

namespace demo {
namespace {

/// A turn that is too short for the clock counts as this, so that every ratio is finite.
constexpr double shortest_turn = 1e-6;

/// Holds the digits still in a scene whose turns cost next to nothing.
constexpr double least_rest_seconds = 0.1;

}  // namespace

double Speeds::nanoseconds_a_node(Turn turn) const {
    double best = std::numeric_limits<double>::max();
    for (const Round& round : rounds) {
        best = std::min(best, 1e6 * round.milliseconds[turn] / static_cast<double>(round.nodes));
    }
    return best;
}

double Speeds::milliseconds(Turn turn) const {
    return nanoseconds_a_node(turn) * static_cast<double>(rounds.back().nodes) / 1e6;
}

double Speeds::ratio(Turn one, Turn other) const {
    return nanoseconds_a_node(other) / nanoseconds_a_node(one);
}

std::string Speeds::name_of(Turn turn) const {
    constexpr std::array names{"Orrery", "Orrery", "plain loop", "textbook tree"};
    const std::size_t used = turn == orrery_on_many ? threads : 1;
    return names[turn] + (", " + std::to_string(used)) + (used == 1 ? " thread" : " threads");
}

std::string Speeds::method() const {
    const Disagreement& gap = rounds.back().gap;
    std::ostringstream text;
    text.precision(1);
    text << "Each animates, composes, culls and writes 3x4 matrices for 1/60 s, in its own copy.\n"
         << "The baselines are optimised, on glm's SIMD types with " << baseline_instructions()
         << ", and use " << work.shortcut << ".\nEach time is the best of " << rounds.size()
         << " rounds. In the last, matrices differed by " << std::scientific << gap.entries
         << " at most, and " << gap.culled_by_one << " things were culled differently.";
    return text.str();
}

std::span<const Turn> Speeds::turns() const {
    static constexpr std::array all{orrery_on_many, orrery_on_one, plain_loop, textbook_tree};
    return std::span(all).subspan(threads == 1 ? 1 : 0);
}

void Comparison::step(const View& view, double real_seconds) {
    rest_seconds_ -= real_seconds;
    // The first round does not wait, so that there are figures at once.
    if (!build() || (speeds_ && rest_seconds_ > 0)) {
        return;
    }
    double milliseconds = 0;
    {
        const Stopwatch watch(milliseconds);
        take_turn(view);
    }
    rest_seconds_ = std::max(milliseconds / 1000 / time_share, least_rest_seconds);
}

void Comparison::settle(const View& view) {
    turn_ = 0;
    for (std::size_t turn = 0; build() && turn < rounds_kept * turn_count; ++turn) {
        take_turn(view);
    }
}

const char* Comparison::remark() const {
    const char* const too_small =
        "This scene is too small to gain: any method takes microseconds. Try the galaxy or the "
        "crowd.";
    if (speeds_) {
        return speeds_->rounds.back().nodes < fewest_to_gain
                   ? "Too little is posed to gain: any method takes microseconds."
                   : nullptr;
    }
    if (!built_ || trial_) {
        return "Measuring...";
    }
    return scene_.hierarchy.size() < fewest_to_gain ? too_small : "This scene has no baselines.";
}

bool Comparison::build() {
    if (!std::exchange(built_, true)) {
        trial_ = scene_.make_trial();
    }
    return trial_ != nullptr;
}

void Comparison::take_turn(const View& view) {
    if (turn_ == 0) {
        work_ = trial_->follow(view);
        threads_ = scene_.hierarchy.threads();
    }
    const std::array contenders{trial_->orrery.get(), trial_->orrery.get(), trial_->plain.get(),
                                trial_->textbook.get()};
    Contender& contender = *contenders[turn_];
    contender.start(turn_ == orrery_on_many ? threads_ : 1);
    contender.run_frame();
    double milliseconds = 0;
    {
        const Stopwatch watch(milliseconds);
        for (int frame = 0; frame < work_.frames; ++frame) {
            contender.run_frame();
        }
    }
    round_.milliseconds[turn_] = std::max(milliseconds / work_.frames, shortest_turn);
    turn_ = (turn_ + 1) % turn_count;
    if (turn_ == 0) {
        end_round();
    }
}

void Comparison::end_round() {
    const FrameOutput output = trial_->orrery->output();
    round_.nodes = std::max<std::size_t>(
        work_.fixed_nodes + work_.nodes_if_visible * output.visible.size(), 1);
    const Disagreement plain = disagreement(output, trial_->plain->output());
    const Disagreement textbook = disagreement(output, trial_->textbook->output());
    round_.gap = {std::max(plain.culled_by_one, textbook.culled_by_one),
                  std::max(plain.entries, textbook.entries)};

    if (!speeds_ || speeds_->work.summary != work_.summary || speeds_->threads != threads_) {
        speeds_ = Speeds{work_, threads_, {}};
    }
    std::vector<Round>& rounds = speeds_->rounds;
    if (rounds.size() == rounds_kept) {
        rounds.erase(rounds.begin());
    }
    rounds.push_back(round_);
}

}  // namespace demo
