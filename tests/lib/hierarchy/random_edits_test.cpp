// Long random sequences of every call. `RandomCallTester` makes and checks them.
#include "oracle/random_call_tester.hpp"
#include "support/catch.hpp"

namespace orrery::test {
namespace {

void test_random_calls(const RandomCallTester::Setup& setup, int steps,
                       const shapes::Shape& start = {}) {
    RandomCallTester tester(setup);
    tester.create_shape(start);
    for (int step = 0; step < steps; ++step) {
        tester.step();
    }
    tester.frame();
}

InstructionSet any_instruction_set(std::uint64_t seed) {
    return supported_instruction_sets()[seed % supported_instruction_sets().size()];
}

TEST_CASE("random edits agree with a simple model") {
    for (std::size_t seed = 1; seed <= 40; ++seed) {
        REQUIRE_NOTHROW(test_random_calls(
            {.seed = seed, .most_nodes = seed * 8, .instruction_set = any_instruction_set(seed)},
            1000));
    }
}

TEST_CASE("random edits with hostile values agree with the model") {
    for (std::uint64_t seed = 101; seed <= 160; ++seed) {
        REQUIRE_NOTHROW(test_random_calls({.seed = seed, .hostile = true, .most_nodes = 50}, 600));
    }
}

TEST_CASE("random edits agree with the model while memory is scarce") {
    for (std::uint64_t seed = 201; seed <= 260; ++seed) {
        REQUIRE_NOTHROW(
            test_random_calls({.seed = seed, .scarce_memory = true, .most_nodes = 600}, 200));
    }
}

// Storage is split into tiles of a few thousand nodes, which updates split, repack and merge.
void test_large_scene(std::uint64_t seed, int steps, std::size_t calls_per_frame) {
    const shapes::Shape shape = seed == 0   ? shapes::crowd(40'000)
                                : seed == 1 ? shapes::orbits(20'000)
                                : seed == 2 ? shapes::wide(142)
                                : seed == 3 ? shapes::chains(48, 420)
                                            : shapes::random(20'000, seed);
    ThreadExecutor executor;
    test_random_calls({.seed = 300 + seed,
                       .scarce_memory = seed == 5,
                       .most_nodes = shape.size() * 3 / 2,
                       .calls_per_frame = calls_per_frame,
                       .executor = &executor},
                      steps, shape);
}

TEST_CASE("random edits of large scenes agree with the model", "[threads]") {
    REQUIRE_NOTHROW(test_large_scene(GENERATE(range(0, 6)), 160, 50));
}

TEST_CASE("long runs of random edits of large scenes agree with the model", "[.][long]") {
    REQUIRE_NOTHROW(test_large_scene(GENERATE(range(0, 6)), 800, 80));
}

}  // namespace
}  // namespace orrery::test
