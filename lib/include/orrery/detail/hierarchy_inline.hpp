// The members of `Hierarchy`, which turn glm's types into plain ones and call the compiled code.
#pragma once

#include <orrery/hierarchy.hpp>

#include <concepts>
#include <utility>

namespace orrery {

/// Lets the classes that work on a hierarchy reach its state.
struct detail::Access {
    static Scene& scene(Hierarchy& hierarchy) { return *hierarchy.scene_; }
    static const Scene& scene(const Hierarchy& hierarchy) { return *hierarchy.scene_; }
};

inline Hierarchy::Hierarchy(Options options) : scene_(detail::new_scene(std::move(options))) {}

inline Hierarchy::~Hierarchy() { detail::delete_scene(scene_); }

inline Hierarchy::Hierarchy(Hierarchy&& other) noexcept
    : scene_(std::exchange(other.scene_, detail::inert_scene())) {}

inline Hierarchy& Hierarchy::operator=(Hierarchy&& other) noexcept {
    detail::delete_scene(std::exchange(scene_, std::exchange(other.scene_, detail::inert_scene())));
    return *this;
}

inline Node Hierarchy::create(const Transform& local) { return create(Node{}, local); }

inline Node Hierarchy::create(Node parent, const Transform& local) {
    return detail::create(*scene_, parent, detail::plain(local));
}

inline Status Hierarchy::create_many(Node parent, std::span<const std::uint32_t> parents,
                                     Strided<Transform> locals, std::span<Node> nodes) {
    return detail::create_many(*scene_, parent, parents, detail::plain(locals), nodes);
}

inline Node Hierarchy::clone(Node node, Node parent) {
    return detail::clone(*scene_, node, parent);
}

inline Status Hierarchy::destroy(Node node) { return detail::destroy(*scene_, node); }

inline Status Hierarchy::reserve(std::size_t count) { return detail::reserve(*scene_, count); }
inline Status Hierarchy::shrink_to_fit() { return detail::shrink_to_fit(*scene_); }
inline Status Hierarchy::graft(const Hierarchy& other, Node parent, std::span<Node> nodes) {
    return detail::graft(*scene_, *other.scene_, parent, nodes);
}
inline Status Hierarchy::move_before(Node node, Node sibling) {
    return detail::move_before(*scene_, node, sibling);
}
inline Status Hierarchy::set_enabled(Node node, bool enabled) {
    return detail::set_enabled(*scene_, node, enabled);
}
inline bool Hierarchy::enabled(Node node) const { return detail::enabled(*scene_, node); }
inline bool Hierarchy::active(Node node) const { return detail::active(*scene_, node); }

inline Status Hierarchy::set_parent(Node node, Node parent, Keep keep) {
    return detail::set_parent(*scene_, node, parent, keep);
}

inline bool Hierarchy::alive(Node node) const { return detail::alive(*scene_, node); }

inline Node Hierarchy::parent(Node node) const { return detail::parent(*scene_, node); }

inline std::size_t Hierarchy::depth(Node node) const { return detail::depth(*scene_, node); }

inline NodeRange Hierarchy::roots() const { return {scene_, detail::Walk::roots, Node{}}; }

inline NodeRange Hierarchy::children(Node node) const {
    return {scene_, detail::Walk::children, node};
}

inline NodeRange Hierarchy::ancestors(Node node) const {
    return {scene_, detail::Walk::ancestors, node};
}

inline NodeRange Hierarchy::descendants(Node node) const {
    return {scene_, detail::Walk::descendants, node};
}

inline std::size_t Hierarchy::size() const { return detail::size(*scene_); }

inline std::size_t Hierarchy::level_count() const { return detail::level_count(*scene_); }

inline std::size_t Hierarchy::index_count() const { return detail::index_count(*scene_); }

inline Status Hierarchy::set_user_value(Node node, std::uint64_t value) {
    return detail::set_user_value(*scene_, node, value);
}

inline std::uint64_t Hierarchy::user_value(Node node) const {
    return detail::user_value(*scene_, node);
}

inline Status Hierarchy::set_inherit(Node node, Inherit inherit) {
    return detail::set_inherit(*scene_, node, inherit);
}

inline Inherit Hierarchy::inherit(Node node) const { return detail::inherit(*scene_, node); }

inline Status Hierarchy::set_translation(Node node, const glm::vec3& translation) {
    return detail::set_translation(*scene_, node, detail::plain(translation));
}

inline Status Hierarchy::set_rotation(Node node, const glm::quat& rotation) {
    return detail::set_rotation(*scene_, node, detail::plain(rotation));
}

inline Status Hierarchy::set_scale(Node node, const glm::vec3& scale) {
    return detail::set_scale(*scene_, node, detail::plain(scale));
}

inline Status Hierarchy::set_local(Node node, const Transform& local) {
    return detail::set_local(*scene_, node, detail::plain(local));
}

template <std::same_as<glm::mat4> Matrix>
Status Hierarchy::set_local(Node node, const Matrix& local) {
    return detail::set_local(*scene_, node, detail::plain(local));
}

inline Status Hierarchy::set_precise_translation(Node node, const glm::dvec3& translation) {
    return detail::set_precise_translation(*scene_, node, detail::plain(translation));
}

inline Status Hierarchy::set_precise_rotation(Node node, const glm::dquat& rotation) {
    return detail::set_precise_rotation(*scene_, node, detail::plain(rotation));
}

inline Transform Hierarchy::local(Node node) const {
    return detail::to_glm(detail::local(*scene_, node));
}

inline glm::mat4 Hierarchy::local_matrix(Node node) const {
    return detail::to_glm(detail::local_matrix(*scene_, node));
}

inline glm::dvec3 Hierarchy::precise_translation(Node node) const {
    return detail::to_glm(detail::precise_translation(*scene_, node));
}

inline glm::dquat Hierarchy::precise_rotation(Node node) const {
    return detail::to_glm(detail::precise_rotation(*scene_, node));
}

inline Status Hierarchy::set_translations(std::span<const Node> nodes,
                                          Strided<glm::vec3> translations) {
    return detail::write(*scene_, nodes, detail::plain(translations, detail::Channel::translation));
}

inline Status Hierarchy::set_rotations(std::span<const Node> nodes, Strided<glm::quat> rotations) {
    return detail::write(*scene_, nodes, detail::plain(rotations));
}

inline Status Hierarchy::set_scales(std::span<const Node> nodes, Strided<glm::vec3> scales) {
    return detail::write(*scene_, nodes, detail::plain(scales, detail::Channel::scale));
}

inline Status Hierarchy::set_locals(std::span<const Node> nodes, Strided<Transform> locals) {
    return detail::write(*scene_, nodes, detail::plain(locals));
}

inline Status Hierarchy::set_locals(std::span<const Node> nodes, Strided<glm::mat4> locals) {
    return detail::write(*scene_, nodes, detail::plain(locals));
}

inline Status Hierarchy::set_precise_translations(std::span<const Node> nodes,
                                                  Strided<glm::dvec3> translations) {
    return detail::write(*scene_, nodes, detail::plain(translations));
}

inline Status Hierarchy::set_precise_rotations(std::span<const Node> nodes,
                                               Strided<glm::dquat> rotations) {
    return detail::write(*scene_, nodes, detail::plain(rotations));
}

inline Statistics Hierarchy::update() { return detail::update(*scene_); }

inline glm::mat4 Hierarchy::world(Node node) const {
    return detail::to_glm(detail::world(*scene_, node));
}

inline glm::mat4 Hierarchy::last_world(Node node) const {
    return detail::to_glm(detail::last_world(*scene_, node));
}

inline glm::vec3 Hierarchy::world_position(Node node) const {
    return glm::vec3(world(node)[3]);  // NOLINT(modernize-return-braced-init-list): may be explicit
}

inline glm::quat Hierarchy::world_rotation(Node node) const {
    return detail::to_glm(detail::world_rotation(*scene_, node));
}

inline bool Hierarchy::mirrored(Node node) const { return detail::mirrored(*scene_, node); }

inline std::optional<glm::mat4> Hierarchy::relative(Node node, Node to) const {
    return detail::to_glm(detail::relative(*scene_, node, to));
}

inline glm::vec3 Hierarchy::point_to_world(Node node, const glm::vec3& point) const {
    return detail::to_glm(
        detail::to_world(*scene_, node, detail::Quantity::point, detail::plain(point)));
}

inline glm::vec3 Hierarchy::direction_to_world(Node node, const glm::vec3& direction) const {
    return detail::to_glm(
        detail::to_world(*scene_, node, detail::Quantity::direction, detail::plain(direction)));
}

inline glm::vec3 Hierarchy::normal_to_world(Node node, const glm::vec3& normal) const {
    return detail::to_glm(
        detail::to_world(*scene_, node, detail::Quantity::normal, detail::plain(normal)));
}

inline std::optional<glm::vec3> Hierarchy::point_to_local(Node node, const glm::vec3& point) const {
    return detail::to_glm(
        detail::to_local(*scene_, node, detail::Quantity::point, detail::plain(point)));
}

inline std::optional<glm::vec3> Hierarchy::direction_to_local(Node node,
                                                              const glm::vec3& direction) const {
    return detail::to_glm(
        detail::to_local(*scene_, node, detail::Quantity::direction, detail::plain(direction)));
}

inline std::optional<glm::vec3> Hierarchy::normal_to_local(Node node,
                                                           const glm::vec3& normal) const {
    return detail::to_glm(
        detail::to_local(*scene_, node, detail::Quantity::normal, detail::plain(normal)));
}

inline Status Hierarchy::set_world(Node node, const glm::mat4& world) {
    return detail::set_world(*scene_, node, detail::plain(world));
}

inline Status Hierarchy::set_world_position(Node node, const glm::vec3& position) {
    return detail::set_world_position(*scene_, node, detail::plain(position));
}

inline Status Hierarchy::set_world_rotation(Node node, const glm::quat& rotation) {
    return detail::set_world_rotation(*scene_, node, detail::plain(rotation));
}

inline Status Hierarchy::set_world_poses(std::span<const Node> nodes, Strided<glm::vec3> positions,
                                         Strided<glm::quat> rotations) {
    return detail::set_world_poses(*scene_, nodes,
                                   detail::plain(positions, detail::Channel::translation),
                                   detail::plain(rotations));
}

inline Status Hierarchy::translate(Node node, const glm::vec3& offset, Space space) {
    return detail::translate(*scene_, node, detail::plain(offset), space);
}

inline Status Hierarchy::rotate(Node node, const glm::quat& rotation, Space space) {
    return detail::rotate(*scene_, node, detail::plain(rotation), space);
}

inline Status Hierarchy::rotate(Node node, float angle, const glm::vec3& axis, Space space) {
    return detail::rotate(*scene_, node, angle, detail::plain(axis), space);
}

inline Status Hierarchy::rotate_about(Node node, const glm::vec3& point,
                                      const glm::quat& rotation) {
    return detail::rotate_about(*scene_, node, detail::plain(point), detail::plain(rotation));
}

inline Status Hierarchy::look_at(Node node, const glm::vec3& target, const glm::vec3& up) {
    return detail::look_at(*scene_, node, detail::plain(target), detail::plain(up));
}

inline Status Hierarchy::write_changed_worlds(const MatrixBuffer& out) const {
    return detail::write_changed_worlds(*scene_, out);
}

inline Changes Hierarchy::changes() const { return detail::changes(*scene_); }

inline void Hierarchy::clear_changes() { detail::clear_changes(*scene_); }

inline Status Hierarchy::set_precise(Node node, bool precise) {
    return detail::set_precise(*scene_, node, precise);
}

inline bool Hierarchy::precise(Node node) const { return detail::precise(*scene_, node); }

inline Status Hierarchy::set_origin(const glm::dvec3& origin) {
    return detail::set_origin(*scene_, detail::plain(origin));
}

inline glm::dvec3 Hierarchy::origin() const { return detail::to_glm(detail::origin(*scene_)); }

inline glm::dvec3 Hierarchy::precise_world_position(Node node) const {
    return detail::to_glm(detail::precise_world_position(*scene_, node));
}

inline Status Hierarchy::set_precise_world_position(Node node, const glm::dvec3& position) {
    return detail::set_precise_world_position(*scene_, node, detail::plain(position));
}

inline Status Hierarchy::end_tick() { return detail::end_tick(*scene_); }

inline Status Hierarchy::teleport(Node node) { return detail::teleport(*scene_, node); }

inline Statistics Hierarchy::interpolate(float fraction) {
    return detail::interpolate(*scene_, fraction);
}

inline glm::mat4 Hierarchy::interpolated_world(Node node, float fraction) const {
    return detail::to_glm(detail::interpolated_world(*scene_, node, fraction));
}

inline Status Hierarchy::copy_from(const Hierarchy& other) {
    return detail::copy_from(*scene_, *other.scene_);
}

inline void Hierarchy::set_threads(std::size_t threads) { detail::set_threads(*scene_, threads); }

inline std::size_t Hierarchy::threads() const { return detail::threads(*scene_); }

inline InstructionSet Hierarchy::instruction_set() const {
    return detail::instruction_set(*scene_);
}

inline const char* Hierarchy::validate() const { return detail::validate(*scene_); }

inline Status Hierarchy::apply(const Source& source) {
    const auto supply = [](const void* context, std::size_t first, std::size_t count,
                           detail::RangeWriter& range) noexcept {
        LocalWriter writer(range);
        static_cast<const Source*>(context)->supply(first, count, writer);
    };
    return detail::apply(*scene_, {source.nodes(), source.group_size(), supply, &source});
}

inline Status Hierarchy::write_worlds(std::span<const Node> nodes, const MatrixBuffer& out,
                                      const WorldView& view) const {
    const detail::Matrix4 left =
        view.view_projection ? detail::plain(*view.view_projection) : detail::Matrix4{};
    return detail::write_worlds(
        *scene_, nodes, out,
        {view.fraction, view.relative_to, view.view_projection ? &left : nullptr, view.previous});
}

inline Status Hierarchy::end_frame(std::optional<float> fraction) {
    return detail::end_frame(*scene_, fraction);
}
inline glm::mat4 Hierarchy::previous_world(Node node, std::optional<float> fraction) const {
    return detail::to_glm(detail::previous_world(*scene_, node, fraction));
}

template <class Body>
void Hierarchy::parallel_for(std::size_t size, std::size_t grain, const Body& body) const {
    const auto call = [](const void* context, std::size_t first, std::size_t count) noexcept {
        (*static_cast<const Body*>(context))(first, count);
    };
    detail::parallel_for(*scene_, size, grain, call, &body);
}

}  // namespace orrery
