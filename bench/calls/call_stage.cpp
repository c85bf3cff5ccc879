#include "calls/call_stage.hpp"

#include "shapes/random.hpp"

namespace bench {
namespace {

CallStage::CScene make_c_scene() {
    OrreryOptions options{};
    options.struct_size = sizeof options;
    options.threads = 1;
    OrreryHierarchy* scene = nullptr;
    orrery_hierarchy_create(&options, &scene);
    return {scene, orrery_hierarchy_destroy};
}

constexpr int object[] = {-1, 0, 1, 2, 3, 1, 5, 0, 7, 8};

}  // namespace

CallStage::CallStage(std::size_t size, bool edits_pending)
    : c_scene(make_c_scene()),
      c_made(make_c_scene()),
      nodes(size),
      out(size),
      edited(edits_pending) {
    orrery::shapes::Random random(1);
    for (std::size_t i = 0; i < 2 * size; ++i) {
        const glm::vec3 place = random.vector(-1, 1);
        const glm::quat turn = random.rotation();
        values.push_back({place, turn});
        c_values.push_back(
            {{place.x, place.y, place.z}, {turn.x, turn.y, turn.z, turn.w}, {1, 1, 1}});
        matrices.push_back(to_matrix(values.back()));
    }
    std::vector<std::uint32_t> parents;
    for (std::size_t i = 0; i < size; ++i) {
        const std::size_t part = i % std::size(object);
        const int parent = part == 0 ? -1 : static_cast<int>(i - part) + object[part];
        plain_made.entries.push_back({values[i], parent});
        parents.push_back(static_cast<std::uint32_t>(parent));
    }
    while (visits.size() < 1000) {
        visits.push_back(random.below(size));
    }
    plain_made.worlds.resize(size);
    plain_made.update();
    std::vector<OrreryNode> c_nodes(size);
    made.create_many({}, parents, std::span(values).first(size), nodes);
    orrery_hierarchy_create_many(c_made.get(), 0, parents.data(), size, c_values.data(),
                                 ORRERY_PACKED, c_nodes.data(), nullptr);
    made.update();
    orrery_hierarchy_update(c_made.get(), nullptr);
    if (!std::ranges::equal(nodes, c_nodes, {}, &orrery::Node::bits)) {
        throw std::runtime_error("the C API has given other handles");
    }
}

void CallStage::reset(Caller caller) {
    switch (caller) {
        case Caller::cpp: scene.copy_from(made); break;
        case Caller::c: orrery_hierarchy_copy_from(c_scene.get(), c_made.get()); break;
        case Caller::glm: plain = plain_made;
    }
}

void CallStage::prepare(Caller caller) {
    side = nodes.size() - side;
    switch (caller) {
        case Caller::cpp: scene.update(); break;
        case Caller::c: orrery_hierarchy_update(c_scene.get(), nullptr); break;
        case Caller::glm: plain.update();
    }
    for (std::size_t i = 0; edited && i < nodes.size(); i += 8 * std::size(object)) {
        const glm::vec3& place = values[side + (i + 1) % nodes.size()].translation;
        switch (caller) {
            case Caller::cpp: scene.set_translation(nodes[i], place); break;
            case Caller::c:
                orrery_node_set_translation(c_scene.get(), nodes[i].bits(),
                                            reinterpret_cast<const OrreryVec3*>(&place));
                break;
            case Caller::glm: plain.edit(i).translation = place;
        }
    }
}

}  // namespace bench
