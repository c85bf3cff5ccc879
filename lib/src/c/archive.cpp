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
