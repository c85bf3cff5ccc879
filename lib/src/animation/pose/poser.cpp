// The calls that write palettes: their checks, and how their work is shared out.

#include "animation/assets/fit.hpp"
#include "animation/instances/rig_calls.hpp"
#include "animation/instances/work_shares.hpp"
#include "animation/pose/first_uses.hpp"
#include "animation/pose/list_order.hpp"
#include "animation/pose/palette_writer.hpp"
#include "jobs/zone.hpp"

#include <orrery/animation/poser.hpp>

#include <algorithm>
#include <optional>
#include <tuple>

namespace orrery {
namespace detail {

/// A `PaletteRequest` that has passed its checks, and has palettes to write.
struct CheckedRequest {
    Node space(std::size_t i) const {
        return view->relative_to.empty() ? Node{} : view->relative_to[i];
    }
    PaletteUse use(std::size_t i) const { return {&source, out + i * palette_bytes}; }

    /// Requests with the same key can share poses, and those that differ in the last part a writer.
    auto key() const {
        return std::tuple(first_of_skeleton, view->fraction, view->previous, first_of_table);
    }

    /// In about nanoseconds, for one instance.
    std::size_t pose_cost() const {
        std::size_t joints = 0;
        for (std::size_t run = 0; source.needed != nullptr && run < table->skeleton().runs.size();
             ++run) {
            joints += source.needed[run] != 0 ? run_joints : 0;
        }
        return 20 + (table->rows.size() == table->size() &&
                             !table->state(instances[0].index()).own.compact
                         ? 0
                         : joints * (view->fraction ? 4 : 3));
    }

    std::size_t skin_cost() const { return 2 * source.skin->joints.size(); }

    const InstanceTable* table;
    std::span<const Instance> instances;
    const PaletteView* view;
    PaletteSource source;
    std::byte* out;
    std::size_t palette_bytes;
    /// Positions among the requests of a call. Going by these keeps the caller's order, in which
    /// the rigs were most likely advanced, so that each rig stays with one thread.
    std::uint32_t first_of_skeleton = 0, first_of_table = 0;
};

namespace {

/// For `count` instances.
WorkUnit unit_of(std::size_t count, std::size_t cost_of_each) {
    return {static_cast<std::uint32_t>((count + chunk - 1) / chunk),
            static_cast<std::uint32_t>(
                std::clamp<std::size_t>(std::min(count, chunk) * cost_of_each, 1, UINT32_MAX)),
            0};
}

Status check_view(const Scene& scene, const InstanceTable* table,
                  std::span<const Instance> instances, const PaletteView& view) {
    if (view.fraction && !finite(*view.fraction)) {
        return {Error::not_finite};
    }
    if (!view.relative_to.empty() && view.relative_to.size() != instances.size()) {
        return {Error::size_mismatch};
    }
    for (std::uint32_t i = 0; i < instances.size(); ++i) {
        if (state_of(table, instances[i]) == nullptr) {
            return {Error::dead_handle, i};
        }
    }
    for (std::uint32_t i = 0; i < view.relative_to.size(); ++i) {
        const Node space = view.relative_to[i];
        if (space == Node{}) {
            continue;
        }
        if (view.previous || !is_alive(scene, space)) {
            return {view.previous ? Error::invalid_argument : Error::dead_handle, i, space};
        }
        // The space of its own anchor needs no inverse.
        if (space != table->anchor_of(scene, instances[i].index()) &&
            !has_inverse(scene, space, view.fraction)) {
            return {Error::singular_parent, i, space};
        }
    }
    return {};
}

/// Leaves `request` no instances if there is nothing to write. It may keep `room`.
Status check_request(const Scene& scene, const Rig& rig, const Skin& skin,
                     std::span<const Instance> instances, const MatrixBuffer& out,
                     const PaletteView& view, CheckedRequest& request, JointMask& room) {
    const SkinData* const data = Assets::data(skin);
    const InstanceTable* const table = RigAccess::table(rig);
    request.instances = {};
    if (data == nullptr || data->joints.empty()) {
        return {Assets::failed(skin) ? Error::failed_asset : Error::none};
    }
    const SkeletonData* const skeleton = Assets::data(rig.skeleton());
    const bool own = skeleton != nullptr && Assets::data(data->skeleton) == skeleton;
    if (!own && !names_fit(skin, rig.skeleton())) {
        return {Error::wrong_skeleton};
    }
    const bool columns = out.format == MatrixFormat::columns_4x4;
    const std::size_t bytes = columns ? sizeof(Matrix4) : sizeof(World),
                      stride = out.stride != 0 ? out.stride : bytes;
    if (skeleton == nullptr || data->joints_needed > skeleton->parents.size() || stride < bytes ||
        out.format > MatrixFormat::columns_4x4) {
        return {Error::invalid_argument};
    }
    // In doubles, which cannot overflow, and are exact for any buffer that there can be.
    const double matrices =
        static_cast<double>(instances.size()) * static_cast<double>(data->joints.size());
    if (matrices != 0 && (matrices - 1) * static_cast<double>(stride) + static_cast<double>(bytes) >
                             static_cast<double>(out.bytes.size())) {
        return {Error::size_mismatch};
    }
    const JointSet* needed = nullptr;
    if (skeleton->parents.size() <= max_compact_joints) {
        needed = own ? data->needed.data() : (room = needed_joints(*data, *skeleton)).data();
    }
    request = {table,
               instances,
               &view,
               {{&data->entries, stride, columns}, data, needed},
               out.bytes.data(),
               data->joints.size() * stride};
    return check_view(scene, table, instances, view);
}

void write_chunks(const Scene& scene, PaletteWriter& writer, const CheckedRequest& request,
                  std::size_t first, std::size_t end) {
    const auto index_at = [instances = request.instances.data()](std::size_t i) {
        return instances[i].index();
    };
    for_each_position(
        scene, *request.table, request.instances.size(), first, end, index_at,
        [&, index_at](std::size_t i, std::uint32_t later) ORRERY_INLINE_LAMBDA {
            const PaletteUse use = request.use(i);
            writer.add(*request.table, index_at(i), request.space(i), {&use, 1}, later);
        });
}

}  // namespace

/// The requests of one rig and moment are a batch. If it has several, each instance in each space
/// gets one job, with a list of its uses.
class PoserSpace {
public:
    explicit PoserSpace(Allocator* allocator)
        : requests_(HostAllocator<CheckedRequest>(allocator)),
          masks_(requests_.get_allocator()),
          order_(requests_.get_allocator()),
          first_uses_(allocator),
          batches_(requests_.get_allocator()),
          units_(requests_.get_allocator()),
          jobs_(requests_.get_allocator()),
          uses_(requests_.get_allocator()),
          job_of_(requests_.get_allocator()) {}

    /// Throws if there is no memory.
    Status prepare(const Scene& scene, std::span<const PaletteRequest> requests) {
        fit(requests_, requests.size());
        fit(masks_, requests.size());
        make_room(order_, requests.size());
        order_.clear();
        first_uses_.clear(2 * requests.size());
        for (std::uint32_t i = 0; i < requests.size(); ++i) {
            const auto& [rig, skin, instances, out, view] = requests[i];
            const Status status = rig != nullptr ? check_request(scene, *rig, skin, instances, out,
                                                                 view, requests_[i], masks_[i])
                                                 : Status{Error::invalid_argument};
            if (!status) {
                return {status.error, i, status.node};
            }
            if (CheckedRequest& request = requests_[i]; !request.instances.empty()) {
                request.first_of_skeleton = first_uses_.note(&request.table->skeleton(), i);
                request.first_of_table = first_uses_.note(request.table, i);
                order_.push_back(&request);
            }
        }
        const auto earlier = [](const CheckedRequest* a, const CheckedRequest* b) {
            return std::pair(a->key(), a) < std::pair(b->key(), b);
        };
        if (!std::is_sorted(order_.begin(), order_.end(), earlier)) {
            std::sort(order_.begin(), order_.end(), earlier);
        }
        make_batches();
        return {};
    }

    void write(const Scene& scene) {
        share_work(scene, units_, false, [&](const WorkShare& share) {
            // Rigs of one skeleton fill a group together.
            std::optional<PaletteWriter> writer;
            const CheckedRequest* last = nullptr;
            share.for_each([&](std::size_t unit, std::size_t first, std::size_t end) {
                const Batch& batch = batches_[unit];
                const CheckedRequest& request = *batch.first;
                if (last == nullptr || &last->table->skeleton() != &request.table->skeleton() ||
                    last->view->fraction != request.view->fraction ||
                    last->view->previous != request.view->previous) {
                    writer ? writer->finish() : void();
                    writer.emplace(scene, request.table->skeleton(), *request.view);
                }
                last = &request;
                batch.job_count == 0 ? write_chunks(scene, *writer, request, first, end)
                                     : write_jobs(scene, *writer, batch, first, end);
            });
            writer ? writer->finish() : void();
        });
    }

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Batch {
        const CheckedRequest* first;
        std::size_t first_job, job_count;
    };

    // These two are small, since one thread writes them all and then others read them.

    struct Job {
        std::uint32_t index;
        std::uint32_t last_use;   ///< All its uses are in one space.
        std::uint32_t other_job;  ///< For the same instance, in another space.
    };

    struct Use {
        std::uint32_t request, position;
        std::uint32_t earlier;
    };

    Node space_of(const Job& job) const {
        const Use& use = uses_[job.last_use];
        return requests_[use.request].space(use.position);
    }

    template <class Array>
    static void fit(Array& array, std::size_t size, const typename Array::value_type& value = {}) {
        make_room(array, size);
        array.resize(std::max(array.size(), size), value);
    }

    void make_batches() {
        make_room(batches_, order_.size());
        make_room(units_, order_.size());
        batches_.clear();
        units_.clear();
        jobs_.clear();
        uses_.clear();
        for (auto first = order_.begin(); first != order_.end();) {
            const CheckedRequest& request = **first;
            const auto end = std::find_if(
                first + 1, order_.end(),
                [&](const CheckedRequest* other) { return other->key() != request.key(); });
            if (end - first == 1) {
                batches_.push_back({&request, 0, 0});
                units_.push_back(
                    unit_of(request.instances.size(), request.pose_cost() + request.skin_cost()));
            } else {
                add_jobs({first, end});
            }
            first = end;
        }
    }

    void add_jobs(std::span<const CheckedRequest* const> requests) {
        std::size_t count = 0, pose_cost = 0, skin_costs = 0;
        for (const CheckedRequest* request : requests) {
            count += request->instances.size();
            pose_cost = std::max(pose_cost, request->pose_cost());
            skin_costs += request->instances.size() * request->skin_cost();
        }
        if (count >= none - uses_.size()) {
            throw std::bad_alloc();
        }
        make_room(jobs_, jobs_.size() + count);
        make_room(uses_, uses_.size() + count);
        fit(job_of_, requests[0]->table->index_count(), none);
        const std::size_t first_job = jobs_.size();
        for (const CheckedRequest* request : requests) {
            const auto number = static_cast<std::uint32_t>(request - requests_.data());
            for (std::uint32_t i = 0; i < request->instances.size(); ++i) {
                const std::uint32_t index = request->instances[i].index();
                std::uint32_t job = job_of_[index];
                // Only so far, or one instance in very many spaces would take quadratic time.
                for (std::size_t left = 8; job != none && space_of(jobs_[job]) != request->space(i);
                     --left) {
                    job = left != 0 ? jobs_[job].other_job : none;
                }
                if (job == none) {
                    job = static_cast<std::uint32_t>(jobs_.size());
                    jobs_.push_back({index, none, std::exchange(job_of_[index], job)});
                }
                const auto use = static_cast<std::uint32_t>(uses_.size());
                uses_.push_back({number, i, std::exchange(jobs_[job].last_use, use)});
            }
        }
        const std::span<const Job> added = std::span(jobs_).subspan(first_job);
        for (const Job& job : added) {
            job_of_[job.index] = none;
        }
        batches_.push_back({requests[0], first_job, added.size()});
        units_.push_back(unit_of(added.size(), pose_cost + skin_costs / added.size()));
    }

    void write_jobs(const Scene& scene, PaletteWriter& writer, const Batch& batch,
                    std::size_t first, std::size_t end) const {
        const Job* const jobs = &jobs_[batch.first_job];
        const InstanceTable& table = *batch.first->table;
        const auto index_at = [&](std::size_t i) { return jobs[i].index; };
        for_each_position(
            scene, table, batch.job_count, first, end, index_at,
            [&](std::size_t i, std::uint32_t later) {
                for (std::uint32_t use = jobs[i].last_use; use != none;) {
                    PaletteUse uses[PaletteWriter::max_uses];
                    std::size_t count = 0;
                    for (; use != none && count < std::size(uses); use = uses_[use].earlier) {
                        uses[count++] = requests_[uses_[use].request].use(uses_[use].position);
                    }
                    writer.add(table, jobs[i].index, space_of(jobs[i]), {uses, count}, later);
                }
            });
    }

    HostArray<CheckedRequest> requests_;
    HostArray<JointMask> masks_;
    HostArray<const CheckedRequest*> order_;
    FirstUses first_uses_;
    HostArray<Batch> batches_;
    HostArray<WorkUnit> units_;  ///< For each batch.
    HostArray<Job> jobs_;
    HostArray<Use> uses_;
    HostArray<std::uint32_t> job_of_;  ///< By index, while a batch is made.
};

}  // namespace detail

Status Poser::write(const Hierarchy& scene, std::span<const PaletteRequest> requests) noexcept {
    using namespace detail;
    const Scene& target = Access::scene(scene);
    const Zone zone(profiler(target), "Orrery Poser::write");
    const StandardFloatMode mode;
    const Status status =
        unless_out_of_memory([&] { return make_once(space_).prepare(target, requests); });
    if (status) {
        space_->write(target);
    }
    return refuse_on_error(target, "Poser::write", status);
}

Status Rig::write_palettes(const Hierarchy& scene, const Skin& skin,
                           std::span<const Instance> instances, const MatrixBuffer& out,
                           const PaletteView& view) const noexcept {
    using namespace detail;
    const Scene& target = Access::scene(scene);
    const Zone zone(profiler(target), "Orrery Rig::write_palettes");
    const StandardFloatMode mode;
    CheckedRequest request;
    JointMask needed;
    const Status status = check_request(target, *this, skin, instances, out, view, request, needed);
    if (status && !request.instances.empty()) {
        WorkUnit unit = unit_of(instances.size(), request.pose_cost() + request.skin_cost());
        share_work(target, {&unit, 1}, false, [&](const WorkShare& share) {
            PaletteWriter writer(target, table_->skeleton(), view);
            share.for_each([&](std::size_t, std::size_t first, std::size_t end) {
                write_chunks(target, writer, request, first, end);
            });
            writer.finish();
        });
    }
    return refuse_on_error(target, "Rig::write_palettes", status);
}

detail::Matrix4 Rig::plain_joint_world(const Hierarchy& scene, Instance instance,
                                       std::size_t joint) const noexcept {
    using namespace detail;
    const Scene& target = Access::scene(scene);
    const InstanceState* const state = state_of(table_, instance);
    if (state == nullptr || joint >= skeleton_.joint_count()) {
        return {};
    }
    const Node node =
        state->own.row != no_index ? table_->rows.nodes(state->own.row)[joint] : Node{};
    if (is_alive(target, node) || skeleton_.joint_count() > max_compact_joints) {
        return world(target, node);
    }
    const StandardFloatMode mode;
    return to_columns(
        detail::joint_world(target, *table_, instance.index(), static_cast<std::uint32_t>(joint)));
}

}  // namespace orrery
