#include "binding/circles.hpp"

#include "hierarchy/locals/locals.hpp"
#include "hierarchy/locals/ranges.hpp"
#include "hierarchy/locals/sources.hpp"
#include "maths/trigonometry.hpp"
#include "memory/prefetch.hpp"

namespace orrery::detail {

namespace {

class CircleWriter {
public:
    CircleWriter(Scene& scene, const PackedCircles& circles, double time, const char* call)
        : scene_(scene), storage_(scene.storage), circles_(circles), time_(time), call_(call) {}

    void write(std::size_t first, std::size_t end) {
        LocalBlock points;
        std::size_t strays = 0;
        for (std::size_t i = first; i < end; ++i) {
            fetch(std::min(i + 4, circles_.packs.size() - 1));
            const CirclePack& pack = circles_.packs[i];
            const std::uint32_t block = circles_.blocks[i];
            const bool in_place = block != 0 && block < storage_.locals.size() &&
                                  std::memcmp(pack.nodes, &storage_.nodes[block * block_size],
                                              sizeof pack.nodes) == 0;
            strays += block != 0 && !in_place ? 1 : 0;
            if (!in_place || relaxed::load(storage_.special[block]) != 0 ||
                !write_block(pack, block)) {
                write_lanes(pack, points);
            }
        }
        strays_.fetch_add(strays, std::memory_order_relaxed);
    }

    CirclesWritten outcome() const { return {refusal_, strays_}; }

private:
    void fetch(std::size_t i) const {
        prefetch(&circles_.packs[i], sizeof(CirclePack));
        if (const std::uint32_t block = circles_.blocks[i]; block < storage_.locals.size()) {
            const LocalBlock& locals = storage_.locals[block];
            prefetch(&storage_.nodes[block * block_size]);
            circles_.spins ? prefetch(locals.rotations, sizeof locals.rotations)
                           : prefetch(locals.translations, sizeof locals.translations);
        }
    }

    /// False, with nothing written, if a point is not finite.
    bool write_block(const CirclePack& pack, std::uint32_t block) {
        const PackOutcome outcome = scene_.host.kernels.store_circles(
            pack, circles_.spins, time_, storage_.locals[block], false);
        const Lanes changed = outcome.changed & storage_.layout.blocks[block].live;
        storage_.marks.mark_lanes(storage_.layout, block, changed);
        for_each_slot(0, scene_.watches.in_use() ? changed : 0,
                      [&](std::uint32_t lane) { scene_.watches.note_edit(pack.nodes[lane]); });
        return outcome.finite;
    }

    /// `points` is working space.
    void write_lanes(const CirclePack& pack, LocalBlock& points) {
        const bool finite =
            scene_.host.kernels.store_circles(pack, circles_.spins, time_, points, true).finite;
        const Buffer<Handle>& handles = scene_.nodes.handles;
        for (std::uint32_t lane = 0; lane < block_size; ++lane) {
            const std::uint32_t index = pack.nodes[lane];
            const std::uint32_t slot = index < handles.size() ? handles[index].slot : 0;
            if (slot == 0) {
                continue;
            }
            const Float3 place = LocalBlock::get(points.translations, lane);
            if (finite && !is_special(scene_, slot)) [[likely]] {
                circles_.spins
                    ? store_plain<Channel::rotation>(scene_, index, slot, points.rotations[lane])
                    : store_plain<Channel::translation>(scene_, index, slot, place);
            } else {
                write_checked(index, circles_.spins
                                         ? Values{Channel::rotation, points.rotations + lane, 1}
                                         : Values{Channel::translation, &place, 1});
            }
        }
    }

    void write_checked(std::uint32_t index, const Values& value) {
        if (const Error error = write_value(scene_, index, value, 0); error != Error::none) {
            const Status status = refuse(
                scene_, call_, {error, circles_.positions[index] - 1, scene_.nodes.node_at(index)});
            const std::lock_guard lock(mutex_);
            refusal_ = status.index < refusal_.index ? status : refusal_;
        }
    }

    Scene& scene_;
    Storage& storage_;
    PackedCircles circles_;
    double time_;
    const char* call_;
    std::atomic<std::size_t> strays_ = 0;
    std::mutex mutex_;
    Status refusal_{};
};

struct PreciseCircles {
    const Circle* circles;
    bool spins;
    double time;
};

void write_precise(const void* context, std::size_t first, std::size_t count,
                   RangeWriter& range) noexcept {
    const auto& [circles, spins, time] = *static_cast<const PreciseCircles*>(context);
    for (std::size_t i = first; i < first + count; ++i) {
        const Circle& circle = circles[i];
        const auto [sine, cosine] = sine_cosine(circle.phase + circle.rate * time);
        const DoubleQuat point = std::bit_cast<DoubleQuat>(circle.first) * cosine +
                                 std::bit_cast<DoubleQuat>(circle.second) * sine;
        write(range, i,
              {spins ? Channel::precise_rotation : Channel::precise_translation, &point, 1});
    }
}

}  // namespace

CirclesWritten apply_circles(Scene& scene, const PackedCircles& circles, double time,
                             const char* call) noexcept {
    CircleWriter writer(scene, circles, time, call);
    const Ranges ranges(circles.packs.size(), 2 * source_grain / block_size);
    for_each_range(
        scene, ranges, worth_threads(scene, ranges),
        [&](std::size_t first, std::size_t count) { writer.write(first, first + count); });
    return writer.outcome();
}

Status apply_precise_circles(Scene& scene, std::span<const Node> nodes, const Circle* circles,
                             bool spins, double time, const char* call) noexcept {
    const PreciseCircles at{circles, spins, time};
    return apply_distinct(scene, {nodes, 1, write_precise, &at}, call);
}

}  // namespace orrery::detail
