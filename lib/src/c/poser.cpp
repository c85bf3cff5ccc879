// The calls that write palettes, and the one that advances many rigs.

#include "c/objects.hpp"
#include "memory/host_array.hpp"

#include <orrery/animation/poser.hpp>

using namespace orrery;
using namespace orrery::c;

struct OrreryPoser {
    explicit OrreryPoser(HostAllocator given)
        : allocator(std::move(given)),
          value(allocator.or_null()),
          requests(detail::HostAllocator<PaletteRequest>(allocator.or_null())),
          rigs(requests.get_allocator()),
          reports(requests.get_allocator()) {}

    HostAllocator allocator;
    Poser value;
    // The arguments of one call, as C++ takes them.
    detail::HostArray<PaletteRequest> requests;
    detail::HostArray<Rig*> rigs;
    detail::HostArray<AdvanceReport> reports;
};

namespace {

PaletteRequest request_of(Call& call, const OrreryPaletteRequest& given) {
    const std::span<const Instance> instances =
        instances_of(call.need(given.rig, given.skin), given.instances, given.count);
    const MatrixBuffer buffer = call.buffer(given.out);
    const OrreryPaletteView view = call.read(given.view);
    const std::span<const Node> spaces =
        call.nodes(view.relative_to, view.relative_to != nullptr ? given.count : 0);
    return call.refused() ? PaletteRequest{}
                          : PaletteRequest{&given.rig->value,
                                           given.skin->value,
                                           instances,
                                           buffer,
                                           {fraction_of(view), spaces, view.previous != 0}};
}

void check_reports(Call& call, std::span<OrreryReport* const> reports) {
    std::size_t count = 0;
    for (; count < reports.size() && !call.refused(); ++count) {
        call.at_entry(count);
        call.need(reports[count]);
        call.check(call.refused() || !std::exchange(reports[count]->listed, true),
                   ORRERY_ERROR_INVALID_ARGUMENT);
    }
    for (OrreryReport* const report : reports.first(count)) {
        if (report != nullptr) {
            report->listed = false;
        }
    }
}

}  // namespace

OrreryStatus orrery_rig_write_palettes(const OrreryRig* rig, const OrreryHierarchy* scene,
                                       const OrrerySkin* skin, const OrreryInstance* instances,
                                       size_t count, const OrreryMatrixBuffer* out,
                                       const OrreryPaletteView* view, OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    const PaletteRequest request = request_of(call, {rig, skin, instances, count, out, view});
    return call.run([&] {
        return rig->value.write_palettes(scene->value, request.skin, request.instances, request.out,
                                         request.view);
    });
}

OrreryStatus orrery_poser_create(const OrreryAllocator* allocator, OrreryPoser** poser) {
    return create_with(__func__, allocator, poser);
}

void orrery_poser_destroy(OrreryPoser* poser) { destroy_with_allocator(poser); }

OrreryStatus orrery_poser_advance(OrreryPoser* poser, OrreryHierarchy* scene,
                                  OrreryRig* const* rigs, size_t count, double seconds,
                                  OrreryReport* const* reports, OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    const std::span<OrreryRig* const> all = call.need(poser).array(rigs, count);
    const std::span<OrreryReport* const> kept = call.array(reports, reports != nullptr ? count : 0);
    for (std::size_t i = 0; i < all.size(); ++i) {
        call.at_entry(i);
        call.need(all[i]);
    }
    check_reports(call, kept);
    for (OrreryReport* const report : kept) {
        if (report != nullptr && call.refused()) {
            report->value.clear();
        }
    }
    call.at_entry(no_index);
    return call.run([&] {
        poser->rigs.resize(all.size());
        poser->reports.resize(kept.size());
        std::ranges::transform(all, poser->rigs.begin(),
                               [](OrreryRig* rig) { return &rig->value; });
        const auto swap_reports = [&] {
            for (std::size_t i = 0; i < kept.size(); ++i) {
                std::swap(kept[i]->value, poser->reports[i]);
            }
        };
        swap_reports();
        const Status status = advance(poser->rigs, scene->value, seconds, poser->reports);
        swap_reports();
        return status;
    });
}

OrreryStatus orrery_poser_write(OrreryPoser* poser, const OrreryHierarchy* scene,
                                const OrreryPaletteRequest* requests, size_t count,
                                OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    const std::span<const OrreryPaletteRequest> all = call.need(poser).array(requests, count);
    return call.run([&] {
        detail::make_room(poser->requests, all.size());
        for (std::size_t i = 0; i < all.size(); ++i) {
            call.at_entry(i);
            poser->requests.push_back(request_of(call, all[i]));
        }
        const Status status =
            call.refused() ? Status{} : poser->value.write(scene->value, poser->requests);
        poser->requests.clear();
        return status;
    });
}
