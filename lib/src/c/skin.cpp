#include "c/objects.hpp"
#include "c/plain_calls.hpp"

#include <orrery/animation/skin_bound.hpp>

#include <array>

using namespace orrery;
using namespace orrery::c;

namespace {

/// An array of vertices, each of `size` numbers.
template <class Number, size_t size>
Strided<std::array<Number, size>> vertices_of(Call& call, const void* data, size_t count,
                                              size_t stride) {
    const auto* const first = static_cast<const std::array<Number, size>*>(data);
    return {first, count, call.stride(first, count, stride)};
}

SkinnedVertices skinned_vertices(Call& call, const OrrerySkinnedVertices& part) {
    const size_t weighted = part.joints != nullptr || part.weights != nullptr ? part.count : 0;
    return {vertices_of<float, 3>(call, part.positions, part.count, part.position_stride),
            vertices_of<uint16_t, 4>(call, part.joints, weighted, part.joint_stride),
            vertices_of<float, 4>(call, part.weights, weighted, part.weight_stride),
            part.rigid_entry};
}

}  // namespace

OrreryStatus orrery_skin_create(const uint32_t* joints, size_t count,
                                const OrreryMat4* inverse_binds, size_t stride, OrrerySkin** skin,
                                OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    const std::span<const uint32_t> entries = call.output(skin).array(joints, count);
    const detail::Values matrices = call.values(detail::Channel::matrix, inverse_binds,
                                                inverse_binds != nullptr ? count : 0, stride);
    return call.run([&] { return call.give(detail::make_skin(entries, matrices), skin); });
}

OrreryStatus orrery_skin_copy(const OrrerySkin* skin, OrrerySkin** copy) {
    return copy_asset(__func__, skin, copy);
}

void orrery_skin_destroy(OrrerySkin* skin) { delete skin; }

size_t orrery_skin_joint_count(const OrrerySkin* skin) {
    return skin != nullptr ? skin->value.joint_count() : 0;
}

const uint32_t* orrery_skin_joints(const OrrerySkin* skin) {
    return skin != nullptr ? skin->value.joints().data() : nullptr;
}

OrreryStatus orrery_skin_inverse_binds(const OrrerySkin* skin, OrreryMat4* matrices,
                                       size_t capacity, size_t* count) {
    return Call(__func__).need(skin).list(matrices, capacity, count).run([&] {
        write_numbered(skin->value.joint_count(), matrices, capacity, count, [&](size_t entry) {
            return detail::PlainCalls::inverse_bind(skin->value, entry);
        });
    });
}

OrreryStatus orrery_skin_named_after(const OrrerySkin* skin, const OrrerySkeleton* skeleton,
                                     OrrerySkin** result, OrreryRefusal* refusal) {
    return derive_by_names(Call(__func__, refusal), skin, &Skin::named_after, skeleton, result);
}

OrreryStatus orrery_skin_bound_to(const OrrerySkin* skin, const OrrerySkeleton* skeleton,
                                  OrrerySkin** result, OrreryRefusal* refusal) {
    return derive_by_names(Call(__func__, refusal), skin, &Skin::bound_to, skeleton, result);
}

OrreryStatus orrery_skin_unmatched(const OrrerySkin* skin, const char** names, size_t capacity,
                                   size_t* count) {
    return Call(__func__).need(skin).list(names, capacity, count).run([&] {
        write_list(skin->value.unmatched(), names, capacity, count);
    });
}

OrreryStatus orrery_skin_bounding_box(const OrrerySkin* skin, const OrrerySkeleton* skeleton,
                                      const OrrerySkinnedVertices* parts, size_t part_count,
                                      const OrreryClip* const* clips, size_t clip_count,
                                      OrreryBool blends, OrreryBox* box, OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    const std::vector<Clip> table = clip_table(call.need(skin, skeleton, box), clips, clip_count);
    const std::vector<SkinnedVertices> mesh = call.converted(
        parts, part_count,
        [&](const OrrerySkinnedVertices& part) { return skinned_vertices(call, part); });
    return call.run([&]() -> OrreryStatus {
        const Result<detail::PlainBox> bound = detail::make_skin_bound(
            skeleton->value, skin->value, mesh, table, {.blends = blends != 0});
        if (!bound) {
            return call.refuse_asset(bound.message());
        }
        store(&box->min, bound->min);
        store(&box->max, bound->max);
        return ORRERY_OK;
    });
}
