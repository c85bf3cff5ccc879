// The kernel that places points on circles.
#include "lib/kernels/reference.hpp"
#include "maths/input.hpp"
#include "support/catch.hpp"

#include <cmath>
#include <limits>

namespace orrery::detail::internal_test {
namespace {

/// Among unit quaternions, so that it serves as a spin and as an orbit.
Circle random_circle(shapes::Random& random) {
    const auto direction = [&] {
        return normalized(DoubleQuat{random.between(-1, 1), random.between(-1, 1),
                                     random.between(-1, 1), random.between(-1, 1)});
    };
    const DoubleQuat first = direction(), other = direction();
    return {random.between(-3, 3) / 0.7, random.between(-3, 3) / 0.7,
            std::bit_cast<std::array<double, 4>>(first),
            std::bit_cast<std::array<double, 4>>(normalized(other - first * dot(first, other)))};
}

TEST_CASE("store_circles agrees with libm, and gives the same bits with every instruction set") {
    shapes::Random random(1);
    const bool spins = GENERATE(false, true);
    for (int round = 0; round < 1500; ++round) {
        CirclePack pack;
        Circle circles[block_size];
        for (std::uint32_t lane = 0; lane < block_size; ++lane) {
            pack.set(lane, lane, circles[lane] = random_circle(random));
        }
        const double time = round == 0 ? 0 : random.between(-1, 1) * std::pow(10.0, round % 20);
        LocalBlock portable;
        REQUIRE(kernels_for(InstructionSet::portable)
                    .store_circles(pack, spins, time, portable, false)
                    .finite);
        for (std::uint32_t lane = 0; lane < block_size; ++lane) {
            const Circle& circle = circles[lane];
            const double angle = circle.phase + circle.rate * time;
            const DoubleQuat exact = std::bit_cast<DoubleQuat>(circle.first) * std::cos(angle) +
                                     std::bit_cast<DoubleQuat>(circle.second) * std::sin(angle);
            const Trs found = portable.get(lane);
            const double error =
                spins ? length(widen(found.rotation) - exact)
                      : length(widen(found.translation) - Double3{exact.x, exact.y, exact.z});
            REQUIRE(error < 3e-7 + 2e-15 * std::abs(angle));
            REQUIRE(nearly_unit(found.rotation));
        }
        for (const InstructionSet set : supported_instruction_sets()) {
            INFO(describe(set) << " at " << time);
            LocalBlock block;
            REQUIRE(kernels_for(set).store_circles(pack, spins, time, block, false).changed ==
                    all_lanes);
            REQUIRE(same_bits(block, portable));
            REQUIRE(kernels_for(set).store_circles(pack, spins, time, block, false).changed == 0);
        }
    }
}

TEST_CASE("store_circles leaves a block alone if any lane's angle or radius is not finite") {
    shapes::Random random(2);
    for (std::uint32_t lane = 0; lane < 2 * block_size; ++lane) {
        Circle circle = random_circle(random);
        (lane < block_size ? circle.rate : circle.first[lane % 3]) =
            std::numeric_limits<double>::max();
        CirclePack pack;
        pack.set(lane_of(lane), 0, circle);
        for (const InstructionSet set : supported_instruction_sets()) {
            INFO(describe(set) << ", lane " << lane);
            LocalBlock block;
            CHECK_FALSE(kernels_for(set).store_circles(pack, false, 100, block, false).finite);
            CHECK(same_bits(block, LocalBlock{}));
        }
    }
}

}  // namespace
}  // namespace orrery::detail::internal_test
