// `cull`. The list is taken in rounds, each of two parallel passes: the first leaves a bit for each
// node on the caller's stack, and the second turns the bits into lists. So the order does not
// depend on the threads, nothing is allocated, and a bad bound is found before anything is written.

#include <orrery/culling.hpp>

#include "hierarchy/worlds/stale_nodes.hpp"
#include "maths/input.hpp"
#include "memory/lazy.hpp"

#include <numeric>

namespace orrery::detail {
namespace {

constexpr std::size_t runs_per_round = 64, cull_round = runs_per_round * cull_run;

/// The fewest nodes to test, and the fewest visible ones to list, that are worth another thread.
constexpr std::size_t testing_grain = 4 * cull_run, listing_grain = 16 * cull_run;

/// Turns handles into slots. A node that is dead or off gets slot 0, which leaves it out.
void find_slots_to_cull(const Scene& scene, std::span<const Node> nodes, std::uint32_t* slots) {
    if (const Handle* const handles = successive_handles(scene, nodes)) {
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            slots[i] = handles[i].slot;
        }
    } else {
        std::transform(nodes.begin(), nodes.end(), slots,
                       [&](Node node) { return scene.nodes.slot_of(node); });
    }
    if (scene.state.disabled_count != 0) {
        // Most blocks have no lane that is off, and to ask that costs half as much.
        const Lanes* const off = scene.storage.off.data();
        for (std::uint32_t& slot : std::span(slots, nodes.size())) {
            if (off[block_of(slot)] != 0 && scene.storage.is_off(slot)) {
                slot = 0;
            }
        }
    }
}

/// The plane on whose inner side `of_w * w + of_axis * clip[axis]` is not negative.
ViewPlane clip_plane(const Matrix4& matrix, double of_w, int axis, double of_axis) {
    const auto part = [&](int column) {
        return of_w * matrix.columns[column][3] + of_axis * matrix.columns[column][axis];
    };
    // An infinite far plane has no normal, and one that is nearly so may lie beyond any float.
    constexpr double limit = 10.0 * cull_horizon;
    const Double3 normal{part(0), part(1), part(2)};
    const double size = length(normal);
    const double endless = part(3) < 0 ? -limit : limit;
    const double offset = size == 0 ? endless : std::clamp(part(3) / size, -limit, limit);
    return {narrow(normalized(normal)), static_cast<float>(offset + cull_slack * std::abs(offset))};
}

ViewPlanes planes_of(const PlainCullView& view) {
    const Matrix4& matrix = view.view_projection;
    return {clip_plane(matrix, 1, 0, 1),
            clip_plane(matrix, 1, 0, -1),
            clip_plane(matrix, 1, 1, 1),
            clip_plane(matrix, 1, 1, -1),
            clip_plane(matrix, view.depth_range == DepthRange::zero_to_one ? 0 : 1, 2, 1),
            clip_plane(matrix, 1, 2, -1)};
}

Error fault_of_bound(const Bounds& bounds, std::size_t position) {
    const auto* const bytes = static_cast<const std::byte*>(slice(bounds, position, 1).data);
    const auto first = read<Float3>(bytes);
    if (bounds.shape == BoundShape::sphere) {
        const auto radius = read<float>(bytes + bounds.second_offset);
        if (!finite(first) || !finite(radius)) {
            return Error::not_finite;
        }
        return radius < 0 ? Error::invalid_argument : Error::none;
    }
    const auto last = read<Float3>(bytes + bounds.second_offset);
    if (!finite(first) || !finite(last)) {
        return Error::not_finite;
    }
    return last.x < first.x || last.y < first.y || last.z < first.z ? Error::invalid_argument
                                                                    : Error::none;
}

Status first_bad_bound(std::span<const Node> nodes, const Bounds& bounds) {
    for (std::uint32_t position = 0; position < nodes.size(); ++position) {
        if (const Error error = fault_of_bound(bounds, position); error != Error::none) {
            return {error, position, nodes[position]};
        }
    }
    return {};
}

Error check_cull_arguments(std::span<const Node> nodes, const Bounds& bounds,
                           const PlainCullView& view, const CullBuffers& out) {
    const auto too_short = [&](std::size_t room) { return room != 0 && room < nodes.size(); };
    if (bounds.count != nodes.size() || too_short(out.nodes.size()) ||
        too_short(out.positions.size()) ||
        (out.nodes.empty() && out.positions.empty() && !nodes.empty())) {
        return Error::size_mismatch;
    }
    const std::less<const Node*> before;
    const bool overlaps = !out.nodes.empty() &&
                          before(nodes.data(), out.nodes.data() + nodes.size()) &&
                          before(out.nodes.data(), nodes.data() + nodes.size());
    if (overlaps || nodes.size() > no_index || view.depth_range > DepthRange::zero_to_one) {
        return Error::invalid_argument;
    }
    return finite(view.view_projection) && (!view.fraction || finite(*view.fraction))
               ? Error::none
               : Error::not_finite;
}

/// The space of `CullView::relative_to`, as `seen_from` takes it.
struct CullSpace {
    Double3 position;
    Basis undo;
};

class Culler {
public:
    Culler(const Scene& scene, const WorldEvaluator& evaluator, std::span<const Node> nodes,
           const Bounds& bounds, const ViewPlanes& planes, const std::optional<CullSpace>& space)
        : scene_(scene),
          evaluator_(evaluator),
          nodes_(nodes),
          bounds_(bounds),
          planes_(planes),
          space_(space),
          stale_(scene, evaluator, space ? 0 : nodes.size()) {}

    /// The number of entries written. Empty, with nothing written, if a bound is bad.
    std::optional<std::size_t> run(const CullBuffers& out) {
        check_later_rounds();
        const std::size_t grain = !space_ && !stale_.claims_all()
                                      ? testing_grain
                                      : (cache_grain(scene_) + cull_run - 1) / cull_run * cull_run;
        std::size_t written = 0;
        for (round_ = 0; round_ < nodes_.size(); round_ += cull_round) {
            const std::size_t size = std::min(cull_round, nodes_.size() - round_);
            scene_.host.workers.for_ranges(
                size, grain, [&](std::size_t first, std::size_t count) { test(first, count); });
            if (bad_bound_.load(std::memory_order_relaxed)) {
                return std::nullopt;
            }
            const std::size_t runs = (size + cull_run - 1) / cull_run;
            const std::size_t found = passed_before(runs);
            scene_.host.workers.for_ranges(size, found <= listing_grain ? size : testing_grain,
                                           [&](std::size_t first, std::size_t count) {
                                               list(first, count, out,
                                                    written + passed_before(first / cull_run));
                                           });
            written += found;
        }
        return written;
    }

private:
    /// The first round's test checks its own bounds, and so a bound that all the nodes share.
    void check_later_rounds() {
        if (bounds_.count > cull_round && bounds_.stride != 0) {
            scene_.host.workers.for_ranges(bounds_.count - cull_round, listing_grain,
                                           [&](std::size_t first, std::size_t count) {
                                               note_validity(scene_.host.kernels.bounds_valid(
                                                   slice(bounds_, cull_round + first, count)));
                                           });
        }
    }

    void note_validity(bool valid) {
        if (!valid) {
            bad_bound_.store(true, std::memory_order_relaxed);
        }
    }

    // Below, `first` counts from the start of the round, and is the start of a run.

    void test(std::size_t first, std::size_t count) {
        if (space_) {
            DoubleWorldCache cache(scene_, evaluator_);
            test_composed(first, count, [&](std::uint32_t slot) {
                return to_rows(seen_from(space_->position, space_->undo, cache.world(slot).affine));
            });
        } else {
            test_stored(first, count);
        }
        for (std::size_t run = first; run < first + count; run += cull_run) {
            int passed = 0;
            for (std::size_t i = run; i < std::min(run + cull_run, first + count); i += cull_word) {
                passed += std::popcount(bits_[i / cull_word]);
            }
            passed_[run / cull_run] = static_cast<std::uint32_t>(passed);
        }
    }

    void test_stored(std::size_t first, std::size_t count) {
        std::uint32_t slots[cull_run];
        Lazy<WorldCache> cache;
        for (const std::size_t end = first + count; first < end; first += cull_run) {
            const std::span<const Node> run =
                nodes_.subspan(round_ + first, std::min(cull_run, end - first));
            if (!stale_.claims_all()) {
                find_slots_to_cull(scene_, run, slots);
                test_slots(evaluator_.last_worlds(), slots, first, run.size());
            }
            for (std::size_t word = stale_.may_hold_any(run) ? 0 : run.size(); word < run.size();
                 word += cull_word) {
                const std::size_t size = std::min(cull_word, run.size() - word);
                if (stale_.may_hold_any(run.subspan(word, size))) {
                    WorldCache& worlds = cache.get(scene_, evaluator_);
                    test_composed(first + word, size,
                                  [&](std::uint32_t slot) { return worlds.world(slot); });
                }
            }
        }
    }

    template <class WorldOf>
    void test_composed(std::size_t first, std::size_t count, WorldOf world_of) {
        // Entry i goes to slot i + 1 of these, since slot 0 means none.
        WorldBlock worlds[cull_word / block_size + 1];
        std::uint32_t slots[cull_word];
        for (const std::size_t end = first + count; first < end; first += cull_word) {
            const std::size_t size = std::min(cull_word, end - first);
            find_slots_to_cull(scene_, nodes_.subspan(round_ + first, size), slots);
            for (std::uint32_t i = 0; i < size; ++i) {
                if (slots[i] != 0) {
                    store_world(worlds, i + 1, world_of(slots[i]));
                    slots[i] = i + 1;
                }
            }
            test_slots(worlds, slots, first, size);
        }
    }

    void test_slots(const WorldBlock* worlds, const std::uint32_t* slots, std::size_t first,
                    std::size_t count) {
        note_validity(scene_.host.kernels.cull(
            {planes_, worlds, slots, slice(bounds_, round_ + first, count)},
            bits_ + first / cull_word));
    }

    std::size_t passed_before(std::size_t run) const {
        return std::accumulate(passed_, passed_ + run, std::uint32_t{0});
    }

    /// Writes the entries that passed, from `place` of the buffers on.
    void list(std::size_t first, std::size_t count, const CullBuffers& out,
              std::size_t place) const {
        if (!out.nodes.empty()) {
            list_values(first, count, out.nodes.data() + place,
                        [nodes = nodes_.data()](std::size_t position) { return nodes[position]; });
        }
        if (!out.positions.empty()) {
            list_values(first, count, out.positions.data() + place,
                        [](std::size_t position) { return static_cast<std::uint32_t>(position); });
        }
    }

    template <class Value, class ValueAt>
    void list_values(std::size_t first, std::size_t count, Value* to, ValueAt value_at) const {
        for (const std::size_t end = first + count; first < end; first += cull_word) {
            const std::size_t start = round_ + first;
            std::uint64_t bits = bits_[first / cull_word];
            if (bits == ~std::uint64_t{0}) {
                for (std::size_t i = 0; i < cull_word; ++i) {
                    *to++ = value_at(start + i);
                }
                continue;
            }
            for (; bits != 0; bits &= bits - 1) {
                *to++ = value_at(start + static_cast<std::size_t>(std::countr_zero(bits)));
            }
        }
    }

    const Scene& scene_;
    const WorldEvaluator& evaluator_;
    std::span<const Node> nodes_;
    Bounds bounds_;
    ViewPlanes planes_;
    std::optional<CullSpace> space_;
    StaleNodes stale_;

    std::size_t round_ = 0;  ///< The position in the list at which this round starts.
    std::atomic<bool> bad_bound_ = false;
    std::uint32_t passed_[runs_per_round];
    alignas(64) std::uint64_t bits_[cull_round / cull_word];
};

Visible find_visible(const Scene& scene, std::span<const Node> nodes, const Bounds& bounds,
                     const PlainCullView& view, const CullBuffers& out) {
    if (const Error error = check_cull_arguments(nodes, bounds, view, out); error != Error::none) {
        return {.status = {error}};
    }
    const StandardFloatMode mode;
    const WorldEvaluator evaluator(scene, view.fraction);
    std::optional<CullSpace> space;
    if (view.relative_to != Node{}) {
        const std::uint32_t slot = scene.nodes.slot_of(view.relative_to);
        const Affine world = evaluator.double_world(slot).affine;
        const std::optional<Basis> undo = inverse(world.basis);
        if (slot == 0 || !undo) {
            const Error error = slot == 0 ? Error::dead_handle : Error::singular_parent;
            return {.status = {error, no_index, view.relative_to}};
        }
        space = {world.position, *undo};
    }
    const std::optional<std::size_t> count =
        Culler(scene, evaluator, nodes, bounds, planes_of(view), space).run(out);
    if (!count) {
        return {.status = first_bad_bound(nodes, bounds)};
    }
    return {.count = *count,
            .nodes = out.nodes.first(out.nodes.empty() ? 0 : *count),
            .positions = out.positions.first(out.positions.empty() ? 0 : *count)};
}

}  // namespace

Visible cull(const Scene& scene, std::span<const Node> nodes, const Bounds& bounds,
             const PlainCullView& view, const CullBuffers& out) noexcept {
    const Zone zone = scene.host.zone("Orrery cull");
    const Visible visible = find_visible(scene, nodes, bounds, view, out);
    refuse_on_error(scene, "cull", visible.status);
    return visible;
}

}  // namespace orrery::detail
