#include "scenes/crowd/visible_blocks.hpp"

#include <algorithm>

namespace demo {
namespace {

/// The least height in pixels for each level of detail but the last.
constexpr std::array<float, detail_count - 1> detail_pixels{76, 44, 22};

/// A shadow that would cover fewer pixels than this is left out.
constexpr float least_shadow_area = 36;

/// The radius of a culling sphere round the pelvis: enough for a balloon above it or a shadow
/// beside it.
constexpr float figure_reach = 3.2F;

Detail detail_at(float pixels) {
    return static_cast<Detail>(std::count_if(detail_pixels.begin(), detail_pixels.end(),
                                             [&](float least) { return pixels < least; }));
}

void add_figure(BlockList& list, const Person& person, Detail detail) {
    for (const Block& block : person.outfit->blocks(detail)) {
        list.blocks.push_back({.block = block});
        list.nodes.push_back(person.nodes.parts[block.part]);
    }
}

}  // namespace

void VisibleBlocks::gather(const orrery::Hierarchy& scene, std::span<const Person> people,
                           std::optional<float> fraction, Canvas& canvas) {
    pelvises_.clear();
    for (const Person& person : people) {
        pelvises_.push_back(person.identity != 0 ? person.nodes.parts[body::pelvis]
                                                 : orrery::Node{});
    }
    visible_pelvises_.resize(people.size());
    visible_people_.resize(people.size());
    const orrery::Visible visible =
        orrery::cull(scene, pelvises_, orrery::BoundingSphere{.radius = figure_reach},
                     canvas.view.cull_view(fraction), {visible_pelvises_, visible_people_});
    figures = visible.count;
    worlds_.resize(figures);
    scene.write_worlds(visible.nodes, orrery::matrix_buffer(worlds_), {.fraction = fraction});

    for (BlockList* list : {&bodies, &shadows}) {
        list->blocks.clear();
        list->nodes.clear();
    }
    for (std::size_t i = 0; i < figures; ++i) {
        const Person& person = people[visible.positions[i]];
        const glm::vec3 centre(worlds_[i][3]);
        const float scale = glm::length(worlds_[i][1]);
        canvas.add_target(person.nodes.root, centre + glm::vec3(0, 0.25F * scale, 0), 0.6F * scale);
        const float pixels = canvas.view.pixels(centre, body::height * scale);
        add_figure(bodies, person, detail_at(pixels));
        const float steepness = canvas.view.eye.y / glm::distance(canvas.view.eye, centre);
        if (0.4F * pixels * pixels * steepness > least_shadow_area) {
            add_figure(shadows, person, detail_at(0.55F * pixels));
        }
    }
    for (BlockList* list : {&bodies, &shadows}) {
        scene.write_worlds(list->nodes,
                           {.bytes = std::as_writable_bytes(std::span(list->blocks)),
                            .stride = sizeof(PlacedBlock),
                            .format = orrery::MatrixFormat::rows_3x4},
                           {.fraction = fraction});
    }
}

}  // namespace demo
