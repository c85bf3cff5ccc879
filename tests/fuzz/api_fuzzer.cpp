// Sequences of calls on a hierarchy or a rig, steered by the input and checked as in the model
// tests.
#include "lib/animation/twin_tester.hpp"
#include "oracle/random_call_tester.hpp"

#include <cstddef>
#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size < 2) {
        return 0;
    }
    const std::uint8_t mode = data[1];
    const auto sets = orrery::supported_instruction_sets();
    const orrery::InstructionSet set = sets[mode / 4 % sets.size()];

    if (mode >= 192) {
        using namespace orrery::animation_test;
        static const RandomCharacter characters[] = {
            {1, 5, false}, {2, 5, true}, {3, 66, false}, {4, 66, true}};
        TwinTester twins(characters[mode % 4], {data[0], {data + 2, size - 2}, false},
                         {.threads = 1, .instruction_set = set});
        for (int step = 0; step < 300 && twins.scripted(); ++step) {
            twins.step();
            if (step % 32 == 31) {
                twins.reload();
            }
        }
        twins.compare();
        return 0;
    }
    orrery::test::RandomCallTester tester({.seed = data[0],
                                           .script = {data + 2, size - 2},
                                           .hostile = (mode & 1) != 0,
                                           .scarce_memory = (mode & 2) != 0,
                                           .most_nodes = 80,
                                           .calls_per_frame = 24,
                                           .instruction_set = set});
    tester.create_shape(orrery::shapes::random(6, data[0]));
    for (int step = 0; step < 300 && tester.scripted(); ++step) {
        tester.step();
    }
    tester.frame();
    return 0;
}
