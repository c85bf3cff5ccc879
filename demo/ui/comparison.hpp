#pragma once

#include "framework/scene.hpp"
#include "trials/trial.hpp"

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace demo {

/// Who takes a turn in a round, in that order.
enum Turn : std::uint8_t { orrery_on_many, orrery_on_one, plain_loop, textbook_tree };
inline constexpr std::size_t turn_count = 4;

/// One turn of each contender, on the same frames.
struct Round {
    std::array<double, turn_count> milliseconds{};  ///< For a frame.
    std::size_t nodes = 0;                          ///< Posed in a frame.
    Disagreement gap{};                             ///< The worse of the baselines', from Orrery.
};

/// Each contender's best time in some rounds, since the rest of the machine can only add to a time.
struct Speeds {
    Trial::Work work{};
    std::size_t threads = 1;
    std::vector<Round> rounds{};  ///< At least one.

    double nanoseconds_a_node(Turn turn) const;

    /// For as many nodes as the last round posed.
    double milliseconds(Turn turn) const;

    /// How many times as fast `one` is as `other`.
    double ratio(Turn one, Turn other) const;

    /// Such as "Orrery, 8 threads".
    std::string name_of(Turn turn) const;

    /// What was timed and how, and how well the outputs agreed, in a few sentences.
    std::string method() const;

    /// With one thread, Orrery's first turn is left out.
    std::span<const Turn> turns() const;
};

/// Times a scene's `Trial` in the background of the demo.
///
/// A turn is one frame to warm the caches and wake the threads, and then the timed frames, as in
/// the benchmarks. A frame of the demo has one turn at most, and after each turn the comparison
/// rests until that has been no more than `time_share` of the time.
class Comparison {
public:
    static constexpr double time_share = 0.02;
    static constexpr std::size_t rounds_kept = 7;

    /// With fewer nodes than this, a frame takes microseconds by any method.
    static constexpr std::size_t fewest_to_gain = 2000;

    /// `scene` has to outlive it. Nothing is built until the first turn.
    explicit Comparison(const Scene& scene) : scene_(scene) {}

    /// Call it once in each frame, which is `real_seconds` after the last.
    void step(const View& view, double real_seconds);

    /// Runs `rounds_kept` rounds at once.
    void settle(const View& view);

    /// Empty until a round has ended, and for a scene that has no trial.
    const std::optional<Speeds>& speeds() const { return speeds_; }

    /// Why the scene gains nothing or has no figures, if that is so; otherwise null.
    const char* remark() const;

private:
    bool build();
    void take_turn(const View& view);
    void end_round();

    const Scene& scene_;
    bool built_ = false;
    std::shared_ptr<Trial> trial_;
    double rest_seconds_ = 0;

    // The round that is under way.
    std::size_t turn_ = 0;
    Trial::Work work_;
    std::size_t threads_ = 1;
    Round round_;

    std::optional<Speeds> speeds_;
};

}  // namespace demo
