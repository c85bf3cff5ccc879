// The kernel that places points on circles.
#include "lib/kernels/reference.hpp"
#include "maths/trigonometry.hpp"
#include "support/catch.hpp"

#include <cmath>
#include <limits>
#include <vector>

namespace orrery::detail::internal_test {
namespace {

/// Three blocks of random circles. Of rotations, the middle block spins about y.
struct RandomCircles {
    static constexpr std::size_t blocks = 3, size = blocks * block_size;

    RandomCircles(shapes::Random& random, std::size_t rows)
        : components(rows), angles(2 * blocks), firsts(rows * blocks), seconds(rows * blocks) {
        for (std::vector<CircleRow>* array : {&angles, &firsts, &seconds}) {
            for (CircleRow& row : *array) {
                for (double& value : row) {
                    value = random.between(-1, 1) / 0.7;
                }
            }
        }
        for (std::size_t lane = 0; rows == 4 && lane < block_size; ++lane) {
            const glm::dquat second =
                glm::dquat(firsts[7][lane], firsts[4][lane], firsts[5][lane], firsts[6][lane]) *
                glm::dquat(0, 0, 1, 0);
            seconds[4][lane] = second.x;
            seconds[5][lane] = second.y;
            seconds[6][lane] = second.z;
            seconds[7][lane] = second.w;
        }
    }

    CircleBlocks view() const {
        return {blocks, components, angles.data(), firsts.data(), seconds.data(), other_axes};
    }

    std::size_t components;
    std::vector<CircleRow> angles, firsts, seconds;
    Lanes other_axes[blocks] = {all_lanes, 0, all_lanes};
};

TEST_CASE("evaluate_circles agrees with libm, and to the bit with the scalar sine and cosine") {
    shapes::Random random(1);
    const std::size_t components = GENERATE(3, 4);
    for (int round = 0; round < 150; ++round) {
        const RandomCircles circles(random, components);
        const double time = round == 0 ? 0 : random.between(-1, 1) * std::pow(10.0, round % 15);
        const std::size_t skipped = round % 2;
        for (const InstructionSet set : supported_instruction_sets()) {
            INFO(describe(set) << " at " << time);
            std::vector<Quat> points(RandomCircles::size - skipped * block_size);
            REQUIRE(kernels_for(set).evaluate_circles(
                circles.view(), skipped, RandomCircles::blocks - skipped, time, points.data()));
            for (std::size_t i = 0; i < points.size(); ++i) {
                const Circle circle = circles.view()[skipped * block_size + i];
                const auto first = std::bit_cast<DoubleQuat>(circle.first);
                const auto second = std::bit_cast<DoubleQuat>(circle.second);
                const double angle = circle.phase + circle.rate * time;
                const DoubleQuat exact = first * std::cos(angle) + second * std::sin(angle);
                REQUIRE(length(widen(points[i]) - exact) < 3e-7 + 2e-15 * std::abs(angle));

                const auto [sine, cosine] = sine_cosine(angle);
                const Quat scalar = narrow(first * cosine + second * sine);
                REQUIRE(std::memcmp(&points[i], &scalar, components * sizeof(float)) == 0);
            }
        }
    }
}

TEST_CASE("evaluate_circles gives up on a huge angle or radius in any lane") {
    shapes::Random random(2);
    for (std::size_t i = 0; i < RandomCircles::size; ++i) {
        RandomCircles circles(random, 3);
        const std::size_t block = i / block_size, lane = i % block_size;
        switch (random.below(3)) {
            case 0: circles.angles[2 * block][lane] = -1e16; break;
            case 1: circles.angles[2 * block][lane] = std::numeric_limits<double>::max(); break;
            default: circles.firsts[3 * block + i % 3][lane] = 1e60;
        }
        for (const InstructionSet set : supported_instruction_sets()) {
            INFO(describe(set) << ", circle " << i);
            std::vector<Quat> points(RandomCircles::size);
            CHECK_FALSE(kernels_for(set).evaluate_circles(circles.view(), 0, RandomCircles::blocks,
                                                          2, points.data()));
        }
    }
}

}  // namespace
}  // namespace orrery::detail::internal_test
