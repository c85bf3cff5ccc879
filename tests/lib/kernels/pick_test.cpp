#include "lib/kernels/reference.hpp"
#include "support/catch.hpp"

#include <array>
#include <vector>

namespace orrery::detail::internal_test {
namespace {

TEST_CASE("a parent link gives back its slot and its block, up to the greatest slot") {
    constexpr std::uint32_t slots = block_size << 24;
    for (const std::uint32_t first : {0U, 1U << 16, 1U << 26, slots - 64}) {
        for (std::uint32_t slot = first; slot < first + 64; ++slot) {
            REQUIRE(ParentLink(slot).slot() == slot);
            REQUIRE(ParentLink(slot).block() == slot / 16);
        }
    }
}

TEST_CASE("pick finds just the lanes whose parents are picked, however those are spread") {
    const std::uint32_t parent_blocks = GENERATE(1, 2, 3, 500);
    const bool in_order = GENERATE(true, false);
    constexpr std::uint32_t child_blocks = 40;
    shapes::Random random(parent_blocks);

    std::vector<Lanes> picked(1000);
    for (Lanes& lanes : picked) {
        lanes = static_cast<Lanes>(random.next());
    }
    alignas(64) std::array<ParentLink, std::size_t{child_blocks} * block_size> links{};
    std::array<unsigned, child_blocks> expected{};
    for (std::uint32_t block = 0; block < child_blocks; ++block) {
        const std::uint32_t first = random.below(500) * block_size;
        std::array<std::uint32_t, block_size> parents{};
        for (std::uint32_t& parent : parents) {
            parent = first + random.below(std::size_t{parent_blocks} * block_size);
        }
        if (in_order) {
            std::sort(parents.begin(), parents.end());
        }
        for (std::uint32_t lane = 0; lane < block_size; ++lane) {
            links[block * block_size + lane] = ParentLink(parents[lane]);
            expected[block] |= (picked[parents[lane] / 16] >> parents[lane] % 16 & 1U) << lane;
        }
    }

    for (const InstructionSet set : supported_instruction_sets()) {
        std::vector<Work> work;
        for (std::uint32_t block = child_blocks; block-- > 0;) {
            work.push_back({block, all_lanes, 0});
        }
        kernels_for(set).pick(work, links.data(), picked.data());
        for (const Work& item : work) {
            INFO(describe(set) << ", block " << item.block);
            REQUIRE(item.lanes == expected[item.block]);
        }
    }
}

}  // namespace
}  // namespace orrery::detail::internal_test
