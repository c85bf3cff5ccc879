// Writes a summary of values that JSON cannot hold as they are, for program_test.py to read.

#include "harness/summary.hpp"

#include <limits>

int main(int argc, char** argv) {
    if (argc != 2) {
        return 2;
    }
    using Double = std::numeric_limits<double>;
    const std::string text = "\"q\" \\ \n\t\x01 \xC3\xA9 \xE9 \xF0\x9F";
    const bench::Case timed{.label = {.work = "timed"}, .baseline = bench::Label{}.name()};

    bench::Outcome outcome{.failures = {text}};
    outcome.results.add(timed.baseline, {{"ns_per_frame", 0}});
    outcome.results.add(
        timed.label.name(),
        {{"ns_per_frame", 0.5}, {"nan", Double::quiet_NaN()}, {"negative", -Double::infinity()}});
    bench::write_summary(argv[1], {{"File", text}}, {}, {{.cases = {timed}}}, outcome);
}
