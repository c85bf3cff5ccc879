#include "lib/animation/twin_tester.hpp"
#include "support/catch.hpp"
#include "support/hosts.hpp"

#include <stdexcept>

namespace orrery::animation_test {
namespace {

void test_twins(const RandomCharacter& character, std::uint64_t seed, const Options& options,
                std::size_t pairs, int steps) {
    TwinTester tester(character, {seed, {}, false}, options);
    for (std::size_t pair = 0; pair < pairs; ++pair) {
        tester.spawn();
    }
    int step = 0;
    try {
        for (; step < steps; ++step) {
            tester.step();
        }
        tester.compare();
    } catch (const std::logic_error& error) {
        FAIL("seed " << seed << ", step " << step << ": " << error.what());
    }
    SUCCEED();
}

}  // namespace

TEST_CASE("a compact instance has the bits of an ordinary one, whatever the calls") {
    const std::size_t joints = GENERATE(1, 7, 63, 64, 65, 200, 600, 1024);
    const bool matrices = GENERATE(false, true);
    const RandomCharacter character(joints, joints, matrices);
    std::uint64_t seed = 100 * joints + (matrices ? 50 : 0);
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(joints << " joints, matrices " << matrices << ", " << describe(set));
        test_twins(character, ++seed, {.threads = 1, .instruction_set = set}, 3,
                   joints < 10 ? 600 : (joints < 100 ? 200 : 60));
    }
}

TEST_CASE("a crowd of compact instances has the bits of an ordinary crowd, on any threads") {
    const RandomCharacter character(5, 65, false);
    test::ThreadExecutor threads;
    test::InlineExecutor backwards;
    std::uint64_t seed = 0;
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        test_twins(character, ++seed, {.executor = &backwards, .instruction_set = set}, 150, 40);
    }
    CHECK(backwards.runs > 0);
    for (const std::size_t count : {1, 2, 8}) {
        INFO(count << " threads");
        test_twins(character, ++seed, {.threads = count, .executor = &threads}, 150, 40);
    }
}

}  // namespace orrery::animation_test
