// The kernels that check a caller's input. Runs of every length up to two blocks and a half put a
// fault in each lane of a vector, and in each place of the tail after the vectors.
#include "lib/kernels/reference.hpp"
#include "support/catch.hpp"

#include <cmath>
#include <limits>
#include <vector>

namespace orrery::detail::internal_test {
namespace {

constexpr std::size_t longest_run = 40;

/// Unit rotations, both packed and as fields of larger records.
class RotationRun {
public:
    explicit RotationRun(shapes::Random& random) {
        for (std::size_t i = 0; i <= longest_run; ++i) {
            records_.push_back(trs_of(random.transform()));
            packed_.push_back(records_.back().rotation);
        }
    }

    /// Returns the length that the rotation then has.
    double stretch(std::size_t position, double factor) {
        packed_[position] = quat_of(glm::quat(doubles(packed_[position]) * factor));
        records_[position].rotation = packed_[position];
        return glm::length(doubles(packed_[position]));
    }

    /// The answer must not depend on the stride or the instruction set.
    bool surely_unit(std::size_t count) const {
        const auto* packed = reinterpret_cast<const std::byte*>(packed_.data());
        const auto* fields = reinterpret_cast<const std::byte*>(&records_[0].rotation);
        const bool answer = portable_kernels().surely_unit(packed, sizeof(Quat), count);
        for (const InstructionSet set : supported_instruction_sets()) {
            INFO(describe(set));
            REQUIRE(kernels_for(set).surely_unit(packed, sizeof(Quat), count) == answer);
            REQUIRE(kernels_for(set).surely_unit(fields, sizeof(Trs), count) == answer);
        }
        return answer;
    }

private:
    std::vector<Trs> records_;
    std::vector<Quat> packed_;
};

TEST_CASE("surely_unit finds one bad rotation anywhere in a run, and looks no further") {
    const double factor = GENERATE(0.0, 1 - 7e-7, 1 + 7e-7, std::numeric_limits<double>::infinity(),
                                   std::numeric_limits<double>::quiet_NaN());
    shapes::Random random(1);
    const RotationRun good(random);
    for (std::size_t count = 0; count <= longest_run; ++count) {
        for (std::size_t bad = 0; bad <= count; ++bad) {
            INFO("rotation " << bad << " of " << count << " times " << factor);
            RotationRun run = good;
            run.stretch(bad, factor);
            REQUIRE(run.surely_unit(count) == (bad == count));
        }
    }
}

TEST_CASE("surely_unit passes no rotation over 5e-7 from unit length, and all within half that") {
    shapes::Random random(2);
    for (int step = -700; step <= 700; ++step) {
        RotationRun run(random);
        const double error = std::abs(run.stretch(random.below(longest_run), 1 + step * 1e-9) - 1);
        INFO("the length is off by " << error);
        REQUIRE((run.surely_unit(longest_run) ? error <= 5e-7 : error > 2.5e-7));
    }
}

TEST_CASE("all_finite finds one bad float anywhere in a run, and looks no further") {
    const float fault =
        GENERATE(-std::numeric_limits<float>::infinity(), std::numeric_limits<float>::quiet_NaN());
    for (std::size_t count = 0; count <= longest_run; ++count) {
        for (std::size_t bad = 0; bad <= count; ++bad) {
            std::vector<float> floats(count + 1, std::numeric_limits<float>::lowest());
            floats[bad] = fault;
            const auto* const first = reinterpret_cast<const std::byte*>(floats.data());
            for (const InstructionSet set : supported_instruction_sets()) {
                INFO(describe(set) << ", float " << bad << " of " << count);
                REQUIRE(kernels_for(set).all_finite(first, count) == (bad == count));
            }
        }
    }
}

TEST_CASE("handles_match finds one bad handle anywhere in a run, and looks no further") {
    enum class Fault : std::uint8_t { dead, newer_entry, older_entry, index_out_of_turn };
    const Fault fault =
        GENERATE(Fault::dead, Fault::newer_entry, Fault::older_entry, Fault::index_out_of_turn);
    constexpr std::uint64_t one_generation = std::uint64_t{1} << 32;
    shapes::Random random(3);
    for (std::size_t count = 2; count <= longest_run; ++count) {
        for (std::size_t bad = 0; bad <= count; ++bad) {
            const std::uint64_t first_index = random.below(1 << 26);
            std::vector<std::uint64_t> nodes;
            std::vector<std::uint64_t> entries;
            for (std::size_t i = 0; i <= count; ++i) {
                const std::uint64_t generation = (2 + random.below(1 << 30)) * one_generation;
                nodes.push_back(generation + first_index + i);
                entries.push_back(generation + 1 + random.below((1 << 28) - 1));
            }
            switch (fault) {
                case Fault::dead: entries[bad] -= entries[bad] % one_generation; break;
                case Fault::newer_entry: entries[bad] += one_generation; break;
                case Fault::older_entry: entries[bad] -= one_generation; break;
                case Fault::index_out_of_turn: nodes[bad] += 1; break;
            }
            for (const InstructionSet set : supported_instruction_sets()) {
                INFO(describe(set) << ", handle " << bad << " of " << count);
                REQUIRE(kernels_for(set).handles_match(nodes.data(), entries.data(), count) ==
                        (bad == count));
            }
        }
    }
}

}  // namespace
}  // namespace orrery::detail::internal_test
