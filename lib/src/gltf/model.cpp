#include <orrery/gltf/model.hpp>

#include "gltf/model_data.hpp"

#include <algorithm>
#include <cassert>
#include <new>

namespace orrery::gltf {
namespace {

template <class Entry>
std::span<const Entry> entries_of(const std::shared_ptr<const detail::ModelData>& data,
                                  std::vector<Entry> detail::ModelData::*member) {
    return data ? std::span<const Entry>((*data).*member) : std::span<const Entry>();
}

template <class Entry>
std::optional<std::uint32_t> find_name(std::span<const Entry> entries, std::string_view name) {
    for (std::uint32_t index = 0; index < entries.size(); ++index) {
        if (entries[index].name == name) {
            return index;
        }
    }
    return std::nullopt;
}

/// One scene as `create_many` takes it: level by level, with siblings in the file's order.
struct Plan {
    std::vector<std::uint32_t> file_indices;
    std::vector<std::uint32_t> parents;
    std::vector<detail::Trs> locals;
    std::vector<detail::RestMatrix> matrices;
};

Plan plan_scene(const detail::ModelData& model, const SceneInfo& scene) {
    Plan plan{scene.roots, std::vector(scene.roots.size(), no_parent), {}, {}};
    std::vector<std::uint32_t> places(model.nodes.size(), no_parent);
    for (std::uint32_t place = 0; place < plan.file_indices.size(); ++place) {
        const std::uint32_t node = plan.file_indices[place];
        assert(places[node] == no_parent && "a scene holds each node once");
        places[node] = place;
        plan.locals.push_back(model.locals[node]);
        for (const std::uint32_t child : model.nodes[node].children) {
            plan.file_indices.push_back(child);
            plan.parents.push_back(place);
        }
    }
    for (const auto& [node, matrix] : model.matrices) {
        if (places[node] != no_parent) {
            plan.matrices.push_back({places[node], matrix});
        }
    }
    return plan;
}

Placement place_scene(detail::Scene& target, Node parent, const detail::ModelData& model,
                      const SceneInfo& scene) {
    // All that can throw comes before the hierarchy is touched.
    const Plan plan = plan_scene(model, scene);
    std::vector<Node> made(plan.locals.size());
    Placement placement{.nodes = std::vector<Node>(model.nodes.size()),
                        .roots = std::vector<Node>(scene.roots.size())};

    placement.status = detail::create_many(
        target, parent, plan.parents,
        {detail::Channel::transform, plan.locals.data(), plan.locals.size(), sizeof(detail::Trs)},
        made, plan.matrices);
    assert(placement.roots.size() <= made.size() && "the plan starts with the roots");
    std::copy_n(made.begin(), placement.roots.size(), placement.roots.begin());
    for (std::size_t place = 0; place < made.size(); ++place) {
        placement.nodes[plan.file_indices[place]] = made[place];
    }
    return placement;
}

}  // namespace

Placement Model::instantiate(Hierarchy& hierarchy, Node parent,
                             std::optional<std::size_t> scene) const noexcept {
    detail::Scene& target = detail::Access::scene(hierarchy);
    const std::size_t index = scene.value_or(default_scene());
    if (index >= scenes().size()) {
        return {detail::refuse(target, "instantiate", {Error::invalid_argument})};
    }
    try {
        return place_scene(target, parent, *data_, scenes()[index]);
    } catch (const std::bad_alloc&) {
        return {detail::refuse(target, "instantiate", {Error::no_memory})};
    }
}

Skeleton Model::skeleton() const noexcept { return data_ ? data_->skeleton : Skeleton(); }

std::span<const NodeInfo> Model::nodes() const noexcept {
    return entries_of(data_, &detail::ModelData::nodes);
}

std::span<const AnimationInfo> Model::animations() const noexcept {
    return entries_of(data_, &detail::ModelData::animations);
}

std::span<const SkinInfo> Model::skins() const noexcept {
    return entries_of(data_, &detail::ModelData::skins);
}

std::span<const Mesh> Model::meshes() const noexcept {
    return entries_of(data_, &detail::ModelData::meshes);
}

std::span<const Image> Model::images() const noexcept {
    return entries_of(data_, &detail::ModelData::images);
}

std::span<const SceneInfo> Model::scenes() const noexcept {
    return entries_of(data_, &detail::ModelData::scenes);
}

std::size_t Model::default_scene() const noexcept { return data_ ? data_->default_scene : 0; }

std::optional<std::uint32_t> Model::find_node(std::string_view name) const noexcept {
    return find_name(nodes(), name);
}

std::optional<std::uint32_t> Model::find_animation(std::string_view name) const noexcept {
    return find_name(animations(), name);
}

std::span<const std::string> Model::warnings() const noexcept {
    return entries_of(data_, &detail::ModelData::warnings);
}

}  // namespace orrery::gltf
