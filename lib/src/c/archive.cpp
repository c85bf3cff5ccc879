#include "c/objects.hpp"

#include <orrery/animation/archive.hpp>
#include <orrery/archive.hpp>

using namespace orrery;
using namespace orrery::c;

struct OrreryArchive {
    std::vector<std::byte> value;
};

namespace {

OrreryStatus give_archive(const Call& call, detail::Saved saved, OrreryArchive** archive) {
    return saved ? call.give(std::move(saved), archive)
                 : call.pass_on(Reporter::latest(), saved.message());
}

/// For what is saved beside a hierarchy, and needs nothing else.
template <class Object>
OrreryStatus save_beside(Call call, const Object* object, const OrreryHierarchy* scene,
                         OrreryArchive** archive) {
    return call.output(archive).need(object).run(
        [&] { return give_archive(call, save(object->value, scene->value), archive); });
}

template <class Object>
OrreryStatus load_beside(Call call, Object* object, const OrreryHierarchy* scene, const void* data,
                         size_t bytes) {
    const std::span<const std::byte> saved = call.need(object).bytes(data, bytes);
    return call.run([&] { return load(object->value, scene->value, saved); });
}

}  // namespace

const void* orrery_archive_data(const OrreryArchive* archive) {
    return archive != nullptr ? archive->value.data() : nullptr;
}

size_t orrery_archive_size(const OrreryArchive* archive) {
    return archive != nullptr ? archive->value.size() : 0;
}

void orrery_archive_destroy(OrreryArchive* archive) { delete archive; }

OrreryStatus orrery_hierarchy_save(const OrreryHierarchy* scene, OrreryArchive** archive,
                                   OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    return call.output(archive).run(
        [&] { return give_archive(call, save(scene->value), archive); });
}

OrreryStatus orrery_hierarchy_load(OrreryHierarchy* scene, const void* data, size_t bytes,
                                   OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    const std::span<const std::byte> saved = call.bytes(data, bytes);
    return call.run([&] { return load(scene->value, saved); });
}

OrreryStatus orrery_rig_save(const OrreryRig* rig, const OrreryHierarchy* scene,
                             const OrreryClip* const* clips, size_t clip_count,
                             OrreryArchive** archive, OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    const std::vector<Clip> table = clip_table(call.output(archive).need(rig), clips, clip_count);
    return call.run(
        [&] { return give_archive(call, save(rig->value, scene->value, table), archive); });
}

OrreryStatus orrery_rig_load(OrreryRig* rig, const OrreryHierarchy* scene,
                             const OrreryClip* const* clips, size_t clip_count, const void* data,
                             size_t bytes, OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    const std::span<const std::byte> saved = call.need(rig).bytes(data, bytes);
    const std::vector<Clip> table = clip_table(call, clips, clip_count);
    return call.run([&] { return load(rig->value, scene->value, saved, table); });
}

OrreryStatus orrery_orbits_save(const OrreryOrbits* orbits, const OrreryHierarchy* scene,
                                OrreryArchive** archive, OrreryRefusal* refusal) {
    return save_beside(Call(__func__, scene, refusal), orbits, scene, archive);
}

OrreryStatus orrery_orbits_load(OrreryOrbits* orbits, const OrreryHierarchy* scene,
                                const void* data, size_t bytes, OrreryRefusal* refusal) {
    return load_beside(Call(__func__, scene, refusal), orbits, scene, data, bytes);
}

OrreryStatus orrery_ik_solver_save(const OrreryIkSolver* solver, const OrreryHierarchy* scene,
                                   OrreryArchive** archive, OrreryRefusal* refusal) {
    return save_beside(Call(__func__, scene, refusal), solver, scene, archive);
}

OrreryStatus orrery_ik_solver_load(OrreryIkSolver* solver, const OrreryHierarchy* scene,
                                   const void* data, size_t bytes, OrreryRefusal* refusal) {
    return load_beside(Call(__func__, scene, refusal), solver, scene, data, bytes);
}
