// Worlds in bulk, and the change lists.

#include "hierarchy/worlds/world_evaluator.hpp"
#include "maths/input.hpp"

namespace orrery::detail {
namespace {

/// The fewest matrices for which another thread is worth waking.
constexpr std::size_t copy_grain = 4096, compose_grain = 1024;

/// Writes matrices into the caller's buffer.
class MatrixWriter {
public:
    MatrixWriter(const MatrixBuffer& out, const Matrix4* left)
        : bytes_(out.bytes),
          rows_(out.format == MatrixFormat::rows_3x4),
          size_(rows_ ? sizeof(World) : sizeof(Matrix4)),
          stride_(out.stride == 0 ? size_ : out.stride),
          left_(left) {}

    Error check(std::size_t count) const {
        if (stride_ < size_ || (rows_ && left_ != nullptr)) {
            return Error::invalid_argument;
        }
        const bool fits = count == 0 || (bytes_.size() >= size_ &&
                                         (bytes_.size() - size_) / stride_ >= count - 1);
        return fits ? Error::none : Error::size_mismatch;
    }

    /// Writes `world_of(i)` at `place_of(i)` for each i of a range.
    template <class PlaceOf, class WorldOf>
    void write(std::size_t first, std::size_t count, PlaceOf place_of, WorldOf world_of) const {
        const auto each = [&, bytes = bytes_.data(), stride = stride_](auto convert) {
            for (std::size_t i = first; i < first + count; ++i) {
                const auto matrix = convert(world_of(i));
                std::memcpy(bytes + place_of(i) * stride, &matrix, sizeof matrix);
            }
        };
        if (rows_) {
            each([](const World& world) { return world; });
        } else if (left_ == nullptr) {
            each([](const World& world) { return to_columns(world); });
        } else {
            each([left = *left_](const World& world) { return multiply(left, world); });
        }
    }

private:
    static Matrix4 multiply(const Matrix4& left, const World& world) {
        const auto& [x, y, z, w] = left.columns;
        Matrix4 product;
        for (int column = 0; column < 4; ++column) {
            for (int row = 0; row < 4; ++row) {
                const float turned = x[row] * world.rows[0][column] +
                                     y[row] * world.rows[1][column] +
                                     z[row] * world.rows[2][column];
                product.columns[column][row] = column == 3 ? turned + w[row] : turned;
            }
        }
        return product;
    }

    std::span<std::byte> bytes_;
    bool rows_;
    std::size_t size_, stride_;
    const Matrix4* left_;
};

constexpr auto in_order = [](std::size_t i) { return i; };

Error write_relative(const Scene& scene, const WorldEvaluator& evaluator,
                     std::span<const Node> nodes, Node to, const MatrixWriter& writer) {
    const std::uint32_t frame_slot = scene.nodes.slot_of(to);
    if (frame_slot == 0) {
        return Error::dead_handle;
    }
    const StandardFloatMode mode;
    const Affine frame = evaluator.double_world(frame_slot).affine;
    const std::optional<Basis> undo = inverse(frame.basis);
    if (!undo) {
        return Error::singular_parent;
    }
    scene.host.workers.for_ranges(
        nodes.size(), compose_grain, [&, basis = *undo](std::size_t first, std::size_t count) {
            DoubleWorldCache cache(scene, evaluator);
            writer.write(first, count, in_order, [&](std::size_t i) {
                const std::uint32_t slot = scene.nodes.slot_of(nodes[i]);
                return slot == 0
                           ? World{}
                           : to_rows(seen_from(frame.position, basis, cache.world(slot).affine));
            });
        });
    return Error::none;
}

Error write_view(const Scene& scene, std::span<const Node> nodes, const MatrixWriter& writer,
                 const View& view) {
    if (const Error error = writer.check(nodes.size()); error != Error::none) {
        return error;
    }
    if ((view.fraction && !finite(*view.fraction)) ||
        (view.view_projection != nullptr && !finite(*view.view_projection))) {
        return Error::not_finite;
    }
    const WorldEvaluator evaluator(scene, view.fraction);
    if (view.relative_to != Node{}) {
        return write_relative(scene, evaluator, nodes, view.relative_to, writer);
    }
    const WorldBlock* const worlds = evaluator.stored_worlds();
    scene.host.workers.for_ranges(
        nodes.size(), worlds != nullptr ? copy_grain : compose_grain,
        [&](std::size_t first, std::size_t count) {
            if (worlds != nullptr) {
                // A dead handle leads to slot 0, which holds identity.
                writer.write(first, count, in_order, [&](std::size_t i) {
                    return load_world(worlds, scene.nodes.slot_of(nodes[i]));
                });
            } else {
                writer.write(first, count, in_order, [&](std::size_t i) {
                    const std::uint32_t slot = scene.nodes.slot_of(nodes[i]);
                    return slot == 0 ? World{} : evaluator.world(slot);
                });
            }
        });
    return Error::none;
}

}  // namespace

Status write_worlds(const Scene& scene, std::span<const Node> nodes, const MatrixBuffer& out,
                    const View& view) noexcept {
    const Error error = write_view(scene, nodes, MatrixWriter(out, view.view_projection), view);
    const bool names_frame = error == Error::dead_handle || error == Error::singular_parent;
    return refuse_on_error(scene, "write_worlds", names_frame ? view.relative_to : Node{}, error);
}

Status write_changed_worlds(const Scene& scene, const MatrixBuffer& out) noexcept {
    const MatrixWriter writer(out, nullptr);
    if (const Error error = writer.check(scene.nodes.handles.size()); error != Error::none) {
        return refuse(scene, "write_changed_worlds", {error});
    }
    const std::span<const Node> changed = changes(scene).changed;
    scene.host.workers.for_ranges(
        changed.size(), copy_grain, [&](std::size_t first, std::size_t count) {
            writer.write(
                first, count, [&](std::size_t i) { return changed[i].index(); },
                [&](std::size_t i) {
                    return load_world(scene.storage.worlds.data(),
                                      scene.nodes.handles[changed[i].index()].slot);
                });
        });
    return {};
}

Changes changes(const Scene& scene) noexcept {
    const std::lock_guard lock(scene.mutex);
    return scene.log.read(scene.storage, scene.nodes);
}

void clear_changes(Scene& scene) noexcept {
    const std::lock_guard lock(scene.mutex);
    scene.log.clear(scene.storage);
}

}  // namespace orrery::detail
