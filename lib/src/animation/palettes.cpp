// `Rig::write_palettes`: worlds come from the hierarchy a few at a time, and are multiplied by the
// inverse binds while they are in cache.
#include <orrery/animation/rig.hpp>

#include "animation/assets.hpp"
#include "animation/skin_data.hpp"
#include "binding/edits.hpp"
#include "jobs/float_mode.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace orrery {
namespace detail {
namespace {

constexpr std::size_t palette_grain = 4096;
constexpr std::size_t palette_batch = 128;

std::size_t matrix_bytes(MatrixFormat format) {
    return format == MatrixFormat::rows_3x4 ? sizeof(Lines<3>) : sizeof(Lines<4>);
}

/// For each of `count` pairs, line i of the result is the sum of `lines`, weighted by `factors[i]`.
/// On rows that is the product factors * lines; on columns it is lines * factors, with the same
/// bits.
template <std::size_t Count>
void combine_lines(const Lines<Count>* factors, const Lines<4>* lines, std::size_t count,
                   std::byte* out, std::size_t stride) {
    for (std::size_t pair = 0; pair < count; ++pair) {
        const auto [a, b, c, d] = lines[pair];
        for (std::size_t i = 0; i < Count; ++i) {
            const auto [of_a, of_b, of_c, of_d] = factors[pair][i];
            float line[4];
            for (std::size_t k = 0; k < 4; ++k) {
                line[k] = of_a * a[k] + of_b * b[k] + of_c * c[k] + of_d * d[k];
            }
            std::memcpy(out + pair * stride + i * sizeof line, line, sizeof line);
        }
    }
}

struct PaletteJob {
    const Scene& scene;
    const Rig& rig;
    const SkinData& skin;
    std::span<const Instance> instances;
    const PaletteView& view;
    std::byte* out;
    std::size_t stride;

    /// Writes `count` matrices from place `first` of the buffer on.
    template <MatrixFormat Format>
    void write_range(std::size_t first, std::size_t count) const {
        constexpr bool rows = Format == MatrixFormat::rows_3x4;
        const StandardFloatMode mode;
        std::array<Node, palette_batch> nodes;
        std::array<Lines<rows ? 3 : 4>, palette_batch> worlds;

        for (const std::size_t end = first + count; first < end;) {
            const std::size_t instance = first / skin.joints.size();
            const std::size_t entry = first % skin.joints.size();
            const std::size_t batch =
                std::min({palette_batch, skin.joints.size() - entry, end - first});
            const std::span<const Node> joints = rig.joints(instances[instance]);
            for (std::size_t i = 0; i < batch; ++i) {
                nodes[i] = joints[skin.joints[entry + i]];
            }
            write_worlds(
                scene, {nodes.data(), batch},
                {.bytes = std::as_writable_bytes(std::span(worlds)), .format = Format},
                {view.fraction, view.relative_to.empty() ? Node{} : view.relative_to[instance]});
            if constexpr (rows) {
                combine_lines(worlds.data(), &skin.rows[entry], batch, out + first * stride,
                              stride);
            } else {
                combine_lines(&skin.columns[entry], worlds.data(), batch, out + first * stride,
                              stride);
            }
            first += batch;
        }
    }
};

template <MatrixFormat Format>
void write_palette_range(const void* job, std::size_t first, std::size_t count) noexcept {
    static_cast<const PaletteJob*>(job)->write_range<Format>(first, count);
}

Status check_palette_call(const PaletteJob& job, const MatrixBuffer& out) {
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
        if (!job.rig.alive(job.instances[i])) {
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
        Status status = write_worlds(job.scene, {&space, 1}, {matrix}, {job.view.fraction, space});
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
    const detail::SkinData* data = detail::Assets::data(skin);
    if (data == nullptr || skin.joint_count() == 0) {
        return {};
    }
    const detail::PaletteJob job{detail::Access::scene(scene),
                                 *this,
                                 *data,
                                 instances,
                                 view,
                                 out.bytes.data(),
                                 out.stride != 0 ? out.stride : detail::matrix_bytes(out.format)};
    if (const Status status = detail::check_palette_call(job, out); !status) {
        return detail::refuse(job.scene, "Rig::write_palettes", status);
    }
    if (const Status status = detail::try_views(job); !status) {
        return status;
    }
    detail::parallel_for(job.scene, instances.size() * skin.joint_count(), detail::palette_grain,
                         out.format == MatrixFormat::rows_3x4
                             ? detail::write_palette_range<MatrixFormat::rows_3x4>
                             : detail::write_palette_range<MatrixFormat::columns_4x4>,
                         &job);
    return {};
}

}  // namespace orrery
