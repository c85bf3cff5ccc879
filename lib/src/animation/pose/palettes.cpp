// `Rig::write_palettes`: its checks, its ranges, and the palettes of ordinary instances.
#include <orrery/animation/rig.hpp>

#include "animation/assets/fit.hpp"
#include "animation/assets/skin_data.hpp"
#include "animation/instances/joint_writer.hpp"
#include "animation/instances/rig_calls.hpp"
#include "animation/pose/compact_poser.hpp"
#include "binding/edits.hpp"
#include "binding/poses.hpp"
#include "jobs/zone.hpp"
#include "memory/prefetch.hpp"

#include <algorithm>
#include <optional>

namespace orrery {
namespace detail {
namespace {

/// The fewest matrices in a range. Compact instances want longer ranges, to find others that play
/// the same clip.
constexpr std::size_t palette_grain = 4096, compact_palette_grain = 4 * palette_grain;

/// The entries of an ordinary instance's palette that are looked up at once.
constexpr std::size_t palette_batch = 128;

std::size_t matrix_bytes(MatrixFormat format) {
    return format == MatrixFormat::rows_3x4 ? sizeof(World) : sizeof(Matrix4);
}

/// The arguments of one call.
struct PaletteJob {
    const Scene& scene;
    const Rig& rig;
    const SkinData& skin;
    std::span<const Instance> instances;
    const PaletteView& view;
    std::byte* out;
    std::size_t stride;
    MatrixFormat format;
};

class PaletteWriter {
public:
    /// Takes a job that has passed its checks, with at least one instance.
    PaletteWriter(const PaletteJob& job, const InstanceTable& table)
        : job_(job),
          output_{job.skin, job.out, job.stride, job.format == MatrixFormat::columns_4x4},
          table_(table),
          skeleton_(*Assets::data(job.rig.skeleton())),
          facts_(scene_facts(job.scene)),
          stored_(stored_worlds(job.scene, job.view.fraction)) {}

    void run() {
        std::size_t grain = palette_grain / job_.skin.joints.size() + 1;
        if (table_.had_compact() && !skeleton_.steps.empty()) {
            walk_.emplace(skeleton_, job_.skin.used);
            // Never so long that the threads lack work, and whole vectors of instances.
            const std::size_t share = job_.instances.size() / (4 * threads(job_.scene));
            grain = std::clamp(share, grain, grain * (compact_palette_grain / palette_grain));
            grain = (grain + block_size - 1) / block_size * block_size;
        }
        parallel_for(
            job_.scene, job_.instances.size(), grain,
            [](const void* self, std::size_t first, std::size_t count) noexcept {
                static_cast<const PaletteWriter*>(self)->write_range(first, count);
            },
            this);
    }

private:
    void write_range(std::size_t first, std::size_t count) const {
        const StandardFloatMode mode;
        std::size_t first_compact = first + count;
        for (std::size_t i = first; i < first + count; ++i) {
            if (i + 8 < first + count) {
                prefetch(&state(i + 8), 2 * cache_line);
            }
            if (state(i).compact) {
                first_compact = std::min(first_compact, i);
            } else {
                write_ordinary(i);
            }
        }
        if (walk_ && first_compact != first + count) {
            write_compact_palettes(
                {job_.scene, facts_, skeleton_, table_, *walk_, job_.view.fraction, previous()},
                output_, job_.instances.first(first + count), first_compact, job_.view.relative_to);
        }
    }

    void write_ordinary(std::size_t i) const {
        const std::uint32_t row = state(i).row;
        if (const WorldBlock* const worlds = space(i) == Node{} ? worlds_of(row) : nullptr) {
            facts_.kernels->poses->write_palette(output_.run(
                i, worlds->values, table_.rows.world_offsets(row).data(), WorldBlock::row_stride));
        } else {
            write_from_nodes(i, table_.rows.nodes(row));
        }
    }

    /// Null unless the row's slots are known, and their worlds are stored.
    const WorldBlock* worlds_of(std::uint32_t row) const {
        if (table_.era != facts_.era || row_state(job_.scene, table_, row) == WatchState::broken ||
            table_.rows.head(row).watch.partly_off) {
            return nullptr;
        }
        return previous() ? drawn_worlds(job_.scene, table_.rows.slots(row)) : stored_;
    }

    bool previous() const { return job_.view.previous && facts_.frames != 0; }

    void write_from_nodes(std::size_t i, std::span<const Node> joints) const {
        Node nodes[palette_batch];
        std::uint32_t positions[palette_batch], offsets[palette_batch];
        alignas(World) float worlds[palette_batch * 12];
        PaletteRun run = output_.run(i, nullptr, nullptr, 4);
        run.worlds = worlds;
        run.offsets = offsets;
        run.joints = positions;
        for (std::span<const std::uint32_t> left = job_.skin.joints; !left.empty();
             left = left.subspan(run.count)) {
            run.count = std::min(palette_batch, left.size());
            for (std::uint32_t j = 0; j < run.count; ++j) {
                nodes[j] = joints[left[j]];
                positions[j] = j;
                offsets[j] = 12 * j;
            }
            std::fill(positions + run.count, std::end(positions), positions[run.count - 1]);
            write_worlds(job_.scene, {nodes, run.count},
                         {.bytes = std::as_writable_bytes(std::span(worlds)),
                          .format = MatrixFormat::rows_3x4},
                         {job_.view.fraction, space(i), nullptr, job_.view.previous});
            facts_.kernels->poses->write_palette(run);
            run.binds += run.count / block_size;
            run.out += left.size() > run.count ? run.count * run.out_stride : 0;
        }
    }

    const InstanceState& state(std::size_t i) const {
        return table_.state(job_.instances[i].index());
    }
    Node space(std::size_t i) const {
        return job_.view.relative_to.empty() ? Node{} : job_.view.relative_to[i];
    }

    const PaletteJob& job_;
    PaletteOutput output_;
    const InstanceTable& table_;
    const SkeletonData& skeleton_;
    SceneFacts facts_;
    const WorldBlock* stored_;
    std::optional<JointWalk> walk_;
};

Status check_palette_call(const PaletteJob& job, const InstanceTable* table,
                          const MatrixBuffer& out) {
    const std::size_t bytes = matrix_bytes(out.format);
    if (job.skin.joints_needed > job.rig.skeleton().joint_count() || job.stride < bytes ||
        out.format > MatrixFormat::columns_4x4) {
        return {Error::invalid_argument};
    }
    const std::size_t room =
        out.bytes.size() < bytes ? 0 : (out.bytes.size() - bytes) / job.stride + 1;
    if (room / job.skin.joints.size() < job.instances.size() ||
        (!job.view.relative_to.empty() && job.view.relative_to.size() != job.instances.size())) {
        return {Error::size_mismatch};
    }
    for (std::size_t i = 0; i < job.instances.size(); ++i) {
        if (state_of(table, job.instances[i]) == nullptr) {
            return {Error::dead_handle, static_cast<std::uint32_t>(i)};
        }
    }
    return {};
}

/// Has the hierarchy judge each view on one node, so that it refuses nothing once writing has
/// begun. It tells the handler itself.
Status try_views(const PaletteJob& job) {
    const std::span<const Node> spaces = job.view.relative_to;
    for (std::size_t i = 0; i < std::max<std::size_t>(spaces.size(), 1); ++i) {
        const Node space = spaces.empty() ? Node{} : spaces[i];
        std::byte matrix[sizeof(Matrix4)];
        Status status = write_worlds(job.scene, {&space, 1}, {matrix},
                                     {job.view.fraction, space, nullptr, job.view.previous});
        if (!status) {
            status.index = static_cast<std::uint32_t>(i);
            return status;
        }
    }
    return {};
}

}  // namespace
}  // namespace detail

Status Rig::write_palettes(const Hierarchy& scene, const Skin& skin,
                           std::span<const Instance> instances, const MatrixBuffer& out,
                           const PaletteView& view) const noexcept {
    const detail::Zone zone(detail::profiler(detail::Access::scene(scene)),
                            "Orrery Rig::write_palettes");
    const detail::SkinData* data = detail::Assets::data(skin);
    if (data == nullptr || skin.joint_count() == 0) {
        return {};
    }
    if (!detail::names_fit(skin, skeleton_)) {
        return detail::refuse_call(scene, "Rig::write_palettes", Error::wrong_skeleton);
    }
    const detail::PaletteJob job{detail::Access::scene(scene),
                                 *this,
                                 *data,
                                 instances,
                                 view,
                                 out.bytes.data(),
                                 out.stride != 0 ? out.stride : detail::matrix_bytes(out.format),
                                 out.format};
    if (const Status status = detail::check_palette_call(job, table_, out); !status) {
        return detail::refuse(job.scene, "Rig::write_palettes", status);
    }
    if (const Status status = detail::try_views(job); !status) {
        return status;
    }
    if (!instances.empty()) {
        detail::PaletteWriter(job, *table_).run();
    }
    return {};
}

}  // namespace orrery
