#include "harness/comparison.hpp"
#include "harness/runner.hpp"
#include "shapes/shapes.hpp"
#include "suite/peer_driver.hpp"
#include "suite/plan.hpp"
#include "suite/scene_spec.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <set>

namespace {

namespace shapes = orrery::shapes;
using Widths = std::vector<std::size_t>;

Widths level_widths(const shapes::Shape& shape) {
    Widths widths;
    for (const std::uint32_t depth : shapes::depths(shape)) {
        widths.resize(std::max<std::size_t>(widths.size(), depth + 1));
        ++widths[depth];
    }
    return widths;
}

std::set<std::string> case_names(const std::vector<bench::Group>& groups) {
    std::set<std::string> names;
    for (const bench::Group& group : groups) {
        for (const bench::Case& entry : group.cases) {
            names.insert(entry.label.name());
        }
    }
    return names;
}

bench::Results with_times(const std::map<std::string, std::vector<double>>& times) {
    bench::Results results;
    for (const auto& [name, rounds] : times) {
        for (const double time : rounds) {
            results.add(name, {{"ns_per_frame", time}});
        }
    }
    return results;
}

}  // namespace

TEST_CASE("the shapes have the levels that their descriptions give") {
    CHECK(level_widths(shapes::crowd(64)) == Widths{1, 3, 3, 3, 5, 5, 2, 2, 10, 10, 10, 10});
    CHECK(level_widths(shapes::orbits(67)) == Widths{1, 1, 9, 32, 24});
    CHECK(level_widths(shapes::wide(7)) == Widths{1, 7, 49});
    CHECK(level_widths(shapes::chains(5, 3)) == Widths{5, 5, 5});
    CHECK(shapes::random(1000).size() == 1000);
    CHECK(shapes::roots(shapes::crowd(130)) == std::vector<std::uint32_t>{0, 64, 128});
    CHECK(shapes::leaves(shapes::chains(2, 3)) == std::vector<std::uint32_t>{2, 5});
}

TEST_CASE("each link of a ragdoll is followed by its leaf") {
    bench::GroupCache cache;
    const bench::SceneSpec ragdolls(bench::SceneSpec::Kind::ragdolls, 13, 3);
    constexpr std::uint32_t none = orrery::no_parent;
    CHECK(ragdolls.shape(cache).parents ==
          std::vector<std::uint32_t>{none, 0, 0, 2, 2, 4, none, 6, 6, 8, 8, 10});
}

TEST_CASE("a peer whose worlds are a thousandth off, or stale, is caught") {
    bench::GroupCache cache;
    const bench::SceneSpec crowd(bench::SceneSpec::Kind::crowd, 256);
    const bench::Tree& tree = crowd.tree(cache);
    bench::Tree other = tree;
    other.translations[100].y += 0.001F;

    bench::PeerDriver right(tree, bench::make_flat(tree));
    CHECK_THROWS(right.check());
    right.move_roots();
    CHECK_NOTHROW(right.check());

    bench::PeerDriver wrong(tree, bench::make_flat(other));
    wrong.move_roots();
    CHECK_THROWS(wrong.check());
}

TEST_CASE("a ratio is taken round by round") {
    const bench::Results results = with_times({{"a", {2, 20, 30}}, {"b", {1, 10, 3}}});
    CHECK(results.ratio({"a"}, {"b"}).value().median == 2);
    CHECK(results.estimate({"a"}).value().median == 20);
    CHECK_FALSE(results.ratio({"a"}, {"absent"}));

    const bench::Results two_rounds = with_times({{"a", {2, 8}}, {"b", {1, 1}}});
    CHECK(two_rounds.ratio({"a"}, {"b"}).value().median == 4);
    CHECK(two_rounds.ratio({"b"}, {"a"}).value().median == 0.25);
}

TEST_CASE("a comparison lists what has changed, but neither noise nor a slower machine") {
    const auto record = [](double time, double spread, double ratio, double bytes = 100) {
        return bench::Record{{time, time - spread, time + spread},
                             bench::Estimate{ratio, ratio, ratio},
                             {{"bytes", bytes}}};
    };
    bench::Records before;
    for (const char* name : {"slower", "faster", "noisy", "near", "machine", "fatter", "gone"}) {
        before[name] = record(100, 2, 0.5);
    }
    const bench::Records now{{"slower", record(150, 2, 0.75)}, {"faster", record(50, 2, 0.25)},
                             {"noisy", record(150, 60, 0.75)}, {"near", record(108, 1, 0.54)},
                             {"machine", record(200, 2, 0.5)}, {"fatter", record(100, 2, 0.5, 125)},
                             {"new", record(1, 0, 1)}};

    std::vector<std::tuple<std::string, std::string, double>> found;
    for (const auto& [name, what, factor] : bench::changes(before, now)) {
        found.emplace_back(name, what, factor);
    }
    CHECK(found == decltype(found){{"slower", "time", 1.5},
                                   {"fatter", "bytes", 1.25},
                                   {"faster", "time", 0.5}});
}

TEST_CASE("a filter keeps the cases that it matches, and their baselines") {
    const std::vector<bench::Group> groups = bench::plan({.cores = {2}});
    CHECK(case_names(bench::select(groups, "^update/crowd/131072/orrery/.*:2$")) ==
          std::set<std::string>{"update/crowd/131072/orrery/threads:2",
                                "update/crowd/131072/flat/threads:1"});
    CHECK(bench::select(groups, "-threads").empty());
    CHECK(case_names(bench::select(groups, "all")) == case_names(groups));
    CHECK_THROWS(bench::select(groups, "("));
}
