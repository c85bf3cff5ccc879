// The kernels that check and store whole transforms, in each layout that glm's macros can give
// them.
#include "lib/kernels/reference.hpp"
#include "maths/input.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

#include <limits>
#include <numeric>
#include <vector>

namespace orrery::detail::internal_test {
namespace {

/// Transforms as a caller lays them out, with NaN in all padding and none after the last.
class CallersTransforms {
public:
    CallersTransforms(std::size_t count, bool padded, bool w_first)
        : floats_(count * (padded ? 15 : 10) - (padded ? 4 : 0),
                  std::numeric_limits<float>::quiet_NaN()),
          values{Channel::transform, floats_.data(),    count, padded ? 60U : 40U, w_first,
                 padded ? 16U : 12U, padded ? 32U : 28U} {}

    void set(std::size_t position, const Trs& trs) {
        auto* const bytes = reinterpret_cast<std::byte*>(floats_.data()) + position * values.stride;
        const auto [x, y, z, w] = trs.rotation;
        const Quat rotation = values.w_first ? Quat{w, x, y, z} : trs.rotation;
        std::memcpy(bytes, &trs.translation, sizeof(Float3));
        std::memcpy(bytes + values.rotation_offset, &rotation, sizeof rotation);
        std::memcpy(bytes + values.scale_offset, &trs.scale, sizeof(Float3));
    }

private:
    std::vector<float> floats_;

public:
    Values values;
};

Trs with_float(const Trs& trs, std::size_t number, float value) {
    auto floats = std::bit_cast<std::array<float, 10>>(trs);
    floats[number] = value;
    return std::bit_cast<Trs>(floats);
}

TEST_CASE("surely_storable finds one bad float in any transform, and ignores padding") {
    const bool padded = GENERATE(false, true);
    const float bad =
        GENERATE(-std::numeric_limits<float>::infinity(), std::numeric_limits<float>::quiet_NaN());
    shapes::Random random(1);
    for (const std::size_t count : {1, 16, 39}) {
        CallersTransforms run(count, padded, false);
        for (std::size_t i = 0; i < count; ++i) {
            run.set(i, trs_of(random.transform()));
        }
        for (const InstructionSet set : supported_instruction_sets()) {
            for (std::size_t place = 0; place < 10 * count; ++place) {
                INFO(describe(set) << ", float " << place << " of " << 10 * count);
                const Trs good = trs_of(random.transform());
                run.set(place / 10, with_float(good, place % 10, bad));
                REQUIRE_FALSE(kernels_for(set).surely_storable(run.values));
                run.set(place / 10, good);
                REQUIRE(kernels_for(set).surely_storable(run.values));
            }
        }
    }
}

TEST_CASE("in_first_lane names the entries whose slots start a block") {
    shapes::Random random(3);
    for (int round = 0; round < 100; ++round) {
        const std::uint64_t expected = random.next();
        std::uint64_t entries[64];
        for (std::size_t i = 0; i < 64; ++i) {
            entries[i] = random.next() / block_size * block_size;
            entries[i] += (expected >> i & 1) != 0 ? 0 : 1 + random.below(block_size - 1);
        }
        for (const InstructionSet set : supported_instruction_sets()) {
            INFO(describe(set));
            REQUIRE(kernels_for(set).in_first_lane(entries) == expected);
        }
    }
}

TEST_CASE("fill_blocks stores each lane's own transform, and names just the lanes that change") {
    const bool padded = GENERATE(false, true), w_first = GENERATE(false, true);
    constexpr std::uint32_t first = 1000;
    shapes::Random random(2);
    for (const InstructionSet set : supported_instruction_sets()) {
        for (int round = 0; round < 60; ++round) {
            INFO(describe(set) << ", round " << round);
            std::vector<std::uint32_t> order(block_size);
            std::iota(order.begin(), order.end(), first);
            test::shuffle(order, random);
            alignas(64) std::uint32_t nodes[block_size];
            std::copy(order.begin(), order.end(), nodes);

            CallersTransforms run(block_size, padded, w_first);
            LocalBlock block, expected;
            const auto changed = static_cast<Lanes>(random.next());
            for (std::uint32_t lane = 0; lane < block_size; ++lane) {
                // Equal as numbers, so only a comparison of bits tells them apart.
                const std::size_t number = random.below(10);
                const Trs before = with_float(trs_of(random.transform()), number, 0.0F);
                const Trs after =
                    (changed & lane_bit(lane)) != 0 ? with_float(before, number, -0.0F) : before;
                block.set(lane, before);
                expected.set(lane, after);
                run.set(nodes[lane] - first, after);
            }
            BlockFill fill{0, 0, 0};
            kernels_for(set).fill_blocks({&fill, 1}, nodes, first, run.values, &block);
            REQUIRE(detail::same_bits(block, expected));
            REQUIRE(fill.changed == changed);
            REQUIRE(fill.left == 0);
        }
    }
}

TEST_CASE("fill_blocks leaves a block in which one lane has no value or must not be written") {
    const CallersTransforms run(block_size, false, false);
    for (const InstructionSet set : supported_instruction_sets()) {
        for (std::uint32_t lane = 0; lane < block_size; ++lane) {
            for (const std::uint32_t node : {7U, 8U, 24U, 0xFFFFFFFFU}) {
                INFO(describe(set) << ", node " << node << " in lane " << lane);
                alignas(64) std::uint32_t nodes[block_size];
                std::iota(std::begin(nodes), std::end(nodes), 8);
                nodes[lane] = node;
                const bool has_value = node == 8;
                LocalBlock block;
                BlockFill fill{0, 0, has_value ? lane_bit(lane) : Lanes{0}};
                kernels_for(set).fill_blocks({&fill, 1}, nodes, 8, run.values, &block);
                REQUIRE(detail::same_bits(block, LocalBlock{}));
                REQUIRE(fill.changed == 0);
                REQUIRE(fill.left == (has_value ? all_lanes : without(all_lanes, lane_bit(lane))));
            }
        }
    }
}

}  // namespace
}  // namespace orrery::detail::internal_test
