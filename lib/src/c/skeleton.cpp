#include "c/objects.hpp"
#include "c/plain_calls.hpp"

#include <string>

using namespace orrery;
using namespace orrery::c;

namespace {

OrreryStatus create_skeleton(Call& call, const uint32_t* parents, const detail::Values& rest,
                             OrrerySkeleton** skeleton) {
    const std::span<const uint32_t> tree = call.output(skeleton).array(parents, rest.count);
    return call.run([&] { return call.give(detail::make_skeleton(tree, rest), skeleton); });
}

std::string name_of(Call& call, const char* name) {
    call.need(name);
    return name != nullptr ? name : "";
}

}  // namespace

OrreryStatus orrery_skeleton_create(const uint32_t* parents, size_t count,
                                    const OrreryTransform* rest, size_t stride,
                                    OrrerySkeleton** skeleton, OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    return create_skeleton(call, parents,
                           call.values(detail::Channel::transform, rest, count, stride), skeleton);
}

OrreryStatus orrery_skeleton_create_from_matrices(const uint32_t* parents, size_t count,
                                                  const OrreryMat4* rest, size_t stride,
                                                  OrrerySkeleton** skeleton,
                                                  OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    return create_skeleton(call, parents, call.values(detail::Channel::matrix, rest, count, stride),
                           skeleton);
}

OrreryStatus orrery_skeleton_copy(const OrrerySkeleton* skeleton, OrrerySkeleton** copy) {
    return copy_asset(__func__, skeleton, copy);
}

void orrery_skeleton_destroy(OrrerySkeleton* skeleton) { delete skeleton; }

size_t orrery_skeleton_joint_count(const OrrerySkeleton* skeleton) {
    return skeleton != nullptr ? skeleton->value.joint_count() : 0;
}

const uint32_t* orrery_skeleton_parents(const OrrerySkeleton* skeleton) {
    return skeleton != nullptr ? skeleton->value.parents().data() : nullptr;
}

OrreryStatus orrery_skeleton_rest_pose(const OrrerySkeleton* skeleton, OrreryTransform* locals,
                                       size_t capacity, size_t* count) {
    return Call(__func__).need(skeleton).list(locals, capacity, count).run([&] {
        write_numbered(skeleton->value.joint_count(), locals, capacity, count, [&](size_t joint) {
            return detail::PlainCalls::rest(skeleton->value, joint);
        });
    });
}

OrreryStatus orrery_skeleton_with_joint_names(const OrrerySkeleton* skeleton,
                                              const char* const* names, size_t count,
                                              OrrerySkeleton** result, OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    call.output(result).need(skeleton);
    const std::vector<std::string> texts =
        call.converted(names, count, [&](const char* name) { return name_of(call, name); });
    return call.run([&] { return call.give(skeleton->value.with_joint_names(texts), result); });
}

const char* orrery_skeleton_joint_name(const OrrerySkeleton* skeleton, uint32_t joint) {
    if (joint >= orrery_skeleton_joint_count(skeleton)) {
        return nullptr;
    }
    // A name is the whole of a string, and so ends in a zero.
    const std::string_view name = skeleton->value.joint_name(joint);
    return name.empty() ? "" : name.data();
}

uint32_t orrery_skeleton_find_joint(const OrrerySkeleton* skeleton, const char* name) {
    return skeleton != nullptr && name != nullptr
               ? skeleton->value.find_joint(name).value_or(no_index)
               : no_index;
}

OrreryStatus orrery_skeleton_with_curves(const OrrerySkeleton* skeleton,
                                         const OrreryCurveInfo* curves, size_t count,
                                         OrrerySkeleton** result, OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    call.output(result).need(skeleton);
    const std::vector<CurveInfo> infos =
        call.converted(curves, count, [&](const OrreryCurveInfo& curve) {
            return CurveInfo{name_of(call, curve.name), curve.rest,
                             curve.joint != no_index ? std::optional(curve.joint) : std::nullopt};
        });
    return call.run([&] { return call.give(skeleton->value.with_curves(infos), result); });
}

OrreryStatus orrery_skeleton_curves(const OrrerySkeleton* skeleton, OrreryCurveInfo* curves,
                                    size_t capacity, size_t* count) {
    return Call(__func__).need(skeleton).list(curves, capacity, count).run([&] {
        write_list(skeleton->value.curves(), curves, capacity, count, [](const CurveInfo& curve) {
            return OrreryCurveInfo{curve.name.c_str(), curve.rest, curve.joint.value_or(no_index)};
        });
    });
}

uint32_t orrery_skeleton_find_curve(const OrrerySkeleton* skeleton, const char* name) {
    return skeleton != nullptr && name != nullptr
               ? skeleton->value.find_curve(name).value_or(no_index)
               : no_index;
}
