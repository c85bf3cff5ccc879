#pragma once

#include "framework/scene.hpp"
#include "trials/trial.hpp"

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace demo {

/// Who takes a turn in a round, in that order.
enum Turn : std::uint8_t { orrery_on_many, orrery_on_one, plain_loop };
inline constexpr std::size_t turn_count = 3;

/// One turn of each contender, on the same frames.
struct Round {
    std::array<double, turn_count> milliseconds{};  ///< For a frame.
    std::size_t nodes = 0;                          ///< Posed in a frame.
    Disagreement gap{};                             ///< Of the plain loop from Orrery.
};

/// Each contender's best time in some rounds, since the rest of the machine can only add to a time.
struct Speeds {
    Trial::Work work{};
    std::size_t threads = 1;
    std::vector<Round> rounds{};

    /// Whether other rounds bear out each best time. The calls below need that.
    bool steady() const;
    double nanoseconds_a_node(Turn turn) const;
    /// For as many nodes as the last round posed.
    double milliseconds(Turn turn) const;
    /// How many times as fast as the plain loop.
    double ratio(Turn turn) const {
        return nanoseconds_a_node(plain_loop) / nanoseconds_a_node(turn);
    }
    /// Such as "420,000 joints", for what Orrery poses in a millisecond.
    std::string headline() const;
    /// Such as "Orrery, 8 threads".
    std::string name_of(Turn turn) const;
    /// What was timed and how, and how well the outputs agreed, in a few sentences.
    std::string method() const;
    /// With one thread, Orrery's first turn is left out.
    std::span<const Turn> turns() const;
};

/// Two clocks, in milliseconds. Between them lies the time in which others had the processor.
struct Clocks {
    static Clocks now();

    double wall = 0;
    double thread = 0;
};

/// Times a scene's `Trial` in the background of the demo.
///
/// A turn is some frames to warm the caches and wake the threads, and then as many timed ones.
/// A frame of the demo has one turn at most, and after each turn the comparison
/// rests until that has been no more than `time_share` of the time.
class Comparison {
public:
    static constexpr double time_share = 0.03;
    static constexpr std::size_t rounds_kept = 7;
    /// With fewer nodes than this, a frame takes microseconds by any method.
    static constexpr std::size_t fewest_to_gain = 2000;

    /// `scene` has to outlive it. Nothing is built until the first turn.
    explicit Comparison(const Scene& scene, std::function<Clocks()> clocks = Clocks::now)
        : scene_(scene), clocks_(std::move(clocks)) {}

    /// Call it once in each frame, which is `real_seconds` after the last.
    void step(const View& view, double real_seconds);

    /// Runs `rounds_kept` rounds at once, and on a busy machine some more.
    void settle(const View& view);

    /// Null while there is a `remark` in its place.
    const Speeds* speeds() const { return remark() == nullptr ? &speeds_ : nullptr; }

    /// Why there are no figures, if that is so; otherwise null.
    const char* remark() const;

private:
    bool take_turn(const View& view);
    void time_turn();
    void end_round();

    const Scene& scene_;
    std::function<Clocks()> clocks_;
    bool built_ = false, out_of_memory_ = false;
    std::shared_ptr<Trial> trial_;
    double rest_seconds_ = 0;

    // The round that is under way.
    std::size_t turn_ = 0;
    int repeats_ = 1;
    Round round_;
    bool disturbed_ = false;

    std::size_t rounds_tried_ = 0, nodes_ = 0;
    Speeds speeds_;
};

}  // namespace demo
