// Sequences of calls on a hierarchy, steered by the input and checked as in the model test.
#include "oracle/random_call_tester.hpp"

#include <cstddef>
#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size < 2) {
        return 0;
    }
    const std::uint8_t mode = data[1];
    const auto sets = orrery::supported_instruction_sets();

    orrery::test::RandomCallTester tester({.seed = data[0],
                                           .script = {data + 2, size - 2},
                                           .hostile = (mode & 1) != 0,
                                           .scarce_memory = (mode & 2) != 0,
                                           .most_nodes = 80,
                                           .calls_per_frame = 24,
                                           .instruction_set = sets[mode / 4 % sets.size()]});
    tester.create_shape(orrery::shapes::random(6, data[0]));
    for (int step = 0; step < 300 && tester.scripted(); ++step) {
        tester.step();
    }
    tester.frame();
    return 0;
}
