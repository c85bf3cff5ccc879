#include "lib/kernels/reference.hpp"
#include "support/catch.hpp"
#include "support/compare.hpp"

#include <array>
#include <vector>

namespace orrery::detail::internal_test {
namespace {

/// Blocks 1 and 2 hold parents, and the blocks after them children. Every world but slot 0's
/// starts as a random affine matrix.
struct ComposeArrays {
    static constexpr std::uint32_t first_children = 3;
    static constexpr std::uint32_t blocks = 15;
    static constexpr std::uint32_t slots = blocks * block_size;

    std::array<LocalBlock, blocks> latest{};
    std::array<LocalBlock, blocks> previous{};
    std::array<WorldBlock, blocks> worlds{};
    alignas(64) std::array<ParentLink, slots> links{};
    std::array<std::uint32_t, slots> parents{};

    explicit ComposeArrays(shapes::Random& random) {
        store_world(worlds.data(), 0, {});
        for (std::uint32_t slot = 1; slot < slots; ++slot) {
            World start;
            for (auto& row : start.rows) {
                for (float& number : row) {
                    number = random.between(-1, 1);
                }
            }
            store_world(worlds.data(), slot, start);
            Transform local = random.transform();
            previous[block_of(slot)].set(lane_of(slot), trs_of(local));
            if (random.below(4) != 0) {
                local = random.transform();
                local.scale = random.vector(-1.5F, 1.5F);
            }
            latest[block_of(slot)].set(lane_of(slot), trs_of(local));
        }
        for (std::uint32_t slot = first_children * block_size; slot < slots; ++slot) {
            const std::uint32_t same_lane = block_size + lane_of(slot);
            const std::uint32_t same_lane_but_one = slot % 17 == 0 ? 2 * block_size : same_lane;
            const std::uint32_t anywhere = block_size + random.below(2 * block_size);
            const std::array ways{same_lane, same_lane_but_one, anywhere, block_size + 5, 0U};
            parents[slot] = ways[block_of(slot) % ways.size()];
            links[slot] = ParentLink(parents[slot]);
        }
    }

    static std::vector<Work> all_children() {
        std::vector<Work> work;
        for (std::uint32_t block = first_children; block < blocks; ++block) {
            work.push_back({block, all_lanes, 0});
        }
        return work;
    }

    World world(std::uint32_t slot) const { return load_world(worlds.data(), slot); }

    /// With a fraction of 1, `latest` alone.
    Locals locals(float fraction) const {
        return {latest.data(), fraction == 1 ? nullptr : previous.data(), fraction};
    }

    void compose(InstructionSet set, std::span<const Work> work, float fraction) {
        kernels_for(set).compose(work, locals(fraction), links.data(), worlds);
    }

    /// The block that holds the slot's local at `fraction`.
    LocalBlock blended(const Kernels& kernels, std::uint32_t slot, float fraction) const {
        LocalBlock block = latest[block_of(slot)];
        if (fraction != 1) {
            kernels.blend_one(locals(fraction), slot, block);
        }
        return block;
    }

    World composed_singly(const Kernels& kernels, std::uint32_t slot, float fraction) const {
        World result = world(parents[slot]);
        kernels.compose_one(blended(kernels, slot, fraction), lane_of(slot), result, result);
        return result;
    }
};

TEST_CASE("compose gives the parent's world times the local, wherever the parents lie") {
    const float fraction = GENERATE(1.0F, 0.3F);
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        shapes::Random random(1);
        ComposeArrays arrays(random);
        arrays.compose(set, ComposeArrays::all_children(), fraction);
        for (std::uint32_t slot = ComposeArrays::first_children * block_size;
             slot < ComposeArrays::slots; ++slot) {
            INFO("slot " << slot);
            const Trs local = arrays.blended(portable_kernels(), slot, fraction).get(lane_of(slot));
            const glm::dmat4 parent = matrix_of(arrays.world(arrays.parents[slot]));
            REQUIRE(test::close_to(matrix_of(arrays.world(slot)), parent * matrix_of(local), 2e-6));
        }
    }
}

TEST_CASE("whole blocks and single slots have the portable kernel's bits on every set") {
    const float fraction = GENERATE(1.0F, 0.3F);
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        shapes::Random random(2);
        ComposeArrays arrays(random);
        arrays.compose(set, ComposeArrays::all_children(), fraction);
        for (std::uint32_t slot = ComposeArrays::first_children * block_size;
             slot < ComposeArrays::slots; ++slot) {
            INFO("slot " << slot);
            const World expected = arrays.composed_singly(portable_kernels(), slot, fraction);
            REQUIRE(same_bytes(arrays.world(slot), expected));
            REQUIRE(same_bytes(arrays.composed_singly(kernels_for(set), slot, fraction), expected));
        }
    }
}

TEST_CASE("compose writes the lanes asked for, and never a kept lane or another block") {
    const float fraction = GENERATE(1.0F, 0.3F);
    for (const InstructionSet set : supported_instruction_sets()) {
        shapes::Random random(3);
        for (int round = 0; round < 20; ++round) {
            const ComposeArrays before(random);
            std::vector<Work> work = ComposeArrays::all_children();
            work.erase(work.begin() + random.below(work.size()));
            std::array<Work, ComposeArrays::blocks> by_block{};
            by_block.fill({0, 0, all_lanes});
            for (Work& item : work) {
                item.lanes = static_cast<Lanes>(random.next());
                if (round % 2 == 0) {
                    item.lanes &= static_cast<Lanes>(random.next());
                }
                item.keep = round % 3 == 0
                                ? Lanes{0}
                                : without(lane_bit(random.below(block_size)), item.lanes);
                by_block[item.block] = item;
            }
            ComposeArrays after = before;
            after.compose(set, work, fraction);

            for (std::uint32_t slot = 0; slot < ComposeArrays::slots; ++slot) {
                INFO(describe(set) << ", round " << round << ", slot " << slot);
                const Work item = by_block[block_of(slot)];
                const bool asked = (item.lanes & lane_bit(slot)) != 0;
                const bool kept = (item.keep & lane_bit(slot)) != 0;
                const bool untouched = same_bytes(after.world(slot), before.world(slot));
                const bool computed = same_bytes(
                    after.world(slot), before.composed_singly(portable_kernels(), slot, fraction));
                REQUIRE((asked ? computed : kept ? untouched : computed || untouched));
            }
        }
    }
}

}  // namespace
}  // namespace orrery::detail::internal_test
