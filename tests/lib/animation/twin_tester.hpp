// Random calls on twins: one instance that stays ordinary, and one that starts compact. Whatever
// the calls, both must give the same bits. The model test and the API fuzzer share this.
#pragma once

#include "oracle/input_generator.hpp"

#include <orrery/animation.hpp>
#include <orrery/ik.hpp>

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace orrery::animation_test {

struct RandomCharacter {
    /// Several roots, and parents in any order.
    RandomCharacter(std::uint64_t seed, std::size_t joints, bool matrices);

    Skeleton skeleton;
    std::vector<Clip> clips;
    std::vector<Skin> skins;
    JointWeights joint_weights;

    static constexpr std::uint32_t curve_count = 3;
};

inline void expect(bool holds, const std::string& fault) {
    if (!holds) {
        throw std::logic_error(fault);
    }
}

inline void expect(const Status& status) { expect(bool(status), status.message()); }

/// Throws `std::logic_error` at the first difference.
class TwinTester {
public:
    TwinTester(const RandomCharacter& character, test::InputGenerator input, Options options);

    bool scripted() const { return input_.scripted(); }

    /// Adds a pair of twins, which most often play something.
    void spawn();
    void step();
    void compare();

    /// Saves the game and loads it again, which uses none of the input.
    void reload();

    /// A hash of its archives, poses, curves and latest events.
    std::uint64_t fingerprint() const;

private:
    struct Twins {
        Instance ordinary, other;
        Node anchor;
        std::vector<std::pair<Node, Node>> swords{};
        bool edited = false;
    };

    struct Game {
        Hierarchy scene;
        Rig rig;
        IkSolver solver{};
        std::vector<Twins> twins{};
        std::vector<Node> clutter{};
    };

    Layer random_layer();
    void play(const Twins& twins);
    void steer(const Twins& twins);
    void change_layer(const Twins& twins);
    void advance();
    void move(Node anchor);
    void expect_no_jump(const Twins& twins, const std::function<void()>& fade);
    void give_sword(Twins& twins);
    void edit_socket(Twins& twins);
    void change_kind(const Twins& twins);
    void despawn(std::size_t position);
    void churn();
    void roll_back();
    void compare_palettes(std::optional<float> fraction, bool previous = false);
    void compare_curves(const Twins& twins) const;
    void compare_nodes(const Twins& twins, float fraction);

    const RandomCharacter& character_;
    test::InputGenerator input_;
    Game game_, saved_;
    AdvanceReport report_;
    float fraction_ = 0.5F;
};

}  // namespace orrery::animation_test
