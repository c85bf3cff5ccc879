#include "stress/archive_cases.hpp"

#include "suite/loaded_scene.hpp"

#include <orrery/archive.hpp>

#include <memory>
#include <optional>

namespace bench {
namespace {

struct Archived {
    Archived(const orrery::shapes::Shape& from, std::size_t threads)
        : shape(from),
          source(from, {.threads = threads}),
          bytes(value_of(orrery::save(source.hierarchy))) {}

    const orrery::shapes::Shape& shape;
    LoadedScene source;
    std::vector<std::byte> bytes;
    std::optional<orrery::Hierarchy> target;
};

}  // namespace

std::vector<Case> archive_cases(const SceneSpec& spec, std::size_t threads) {
    const Label baseline = spec.label("archive-create-many", "orrery", threads);
    const auto make_case = [&](const std::string& work, void (*frame)(Archived&)) {
        const auto make = [=](GroupCache& cache) {
            Archived& state = cache.get(baseline.name(), [&] {
                return std::make_shared<Archived>(spec.shape(cache), threads);
            });
            return Workload{
                .prepare = [&state, threads] { state.target.emplace(orrery::Options{threads}); },
                .frame = [&state, frame] { frame(state); },
                .end = [&state](Counters&) { state.target.reset(); },
                .items = spec.nodes()};
        };
        return Case{.label = spec.label(work, "orrery", threads),
                    .make = make,
                    .baseline = work == baseline.work ? "" : baseline.name(),
                    .frames = 3};
    };
    return {make_case(baseline.work,
                      [](Archived& state) {
                          require(state.target->create_many(
                              {}, state.shape.parents, state.shape.locals, state.source.nodes));
                      }),
            make_case("archive-load",
                      [](Archived& state) { require(orrery::load(*state.target, state.bytes)); }),
            make_case("archive-save", [](Archived& state) {
                state.bytes = value_of(orrery::save(state.source.hierarchy));
            })};
}

}  // namespace bench
