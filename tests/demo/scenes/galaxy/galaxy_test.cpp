#include "scenes/galaxy/galaxy.hpp"
#include "demo/scenes/scene_checks.hpp"
#include "scenes/scene_list.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

namespace demo {
namespace {

TEST_CASE("the galaxy has as many bodies as asked, each on an unscaled pivot") {
    const std::size_t count = GENERATE(1, 2, 3001);
    Galaxy galaxy({.count = count});
    galaxy.advance(5);
    CHECK(galaxy.bodies().size() == count);
    CHECK(galaxy.hierarchy.size() == 2 * count + 1);
    CHECK(std::all_of(galaxy.bodies().begin(), galaxy.bodies().end(), [&](orrery::Node body) {
        return std::abs(world_scale(galaxy, galaxy.hierarchy.parent(body)) - 1) < 1e-5F &&
               galaxy.hierarchy.children(body).empty();
    }));
    galaxy.advance(1);
    CHECK(galaxy.nodes_updated == 2 * count);
    CHECK(find_scene("galaxy").count.usual >= 20'000);
}

TEST_CASE("the galaxy's arms have not wound up after an hour") {
    Galaxy galaxy({.count = 20'000});
    galaxy.advance(3600);

    // The arms are opposite, so doubling each star's angle makes them all point one way. Stars
    // spread evenly would give about 0.05.
    std::complex<double> sum;
    int stars = 0;
    for (const orrery::Node body : galaxy.bodies()) {
        const glm::vec3 position = galaxy.hierarchy.world_position(body);
        if (galaxy.hierarchy.depth(body) == 2 && std::abs(glm::length(position) - 550) < 40) {
            sum += std::polar(1.0, 2.0 * std::atan2(position.z, position.x));
            ++stars;
        }
    }
    CHECK(std::abs(sum) / stars > 0.25);
}

TEST_CASE("the galaxy depends on its seed, and not on its threads") {
    const auto last_body = [](std::uint32_t seed, std::size_t threads) {
        Galaxy galaxy({.count = 5000, .threads = threads, .seed = seed});
        galaxy.advance(2);
        return galaxy.hierarchy.world_position(galaxy.bodies().back());
    };
    CHECK(last_body(7, 1) == last_body(7, 2));
    CHECK(last_body(7, 1) != last_body(8, 1));
}

}  // namespace
}  // namespace demo
