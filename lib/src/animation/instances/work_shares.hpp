// Shares the items of many rigs or requests among threads, by what they cost.

#pragma once

#include "binding/joints.hpp"
#include "jobs/float_mode.hpp"

#include <algorithm>
#include <span>

namespace orrery::detail {

/// Some items that cost alike.
struct WorkUnit {
    std::uint32_t items;
    std::uint32_t cost;   ///< Of each, in about nanoseconds, and not 0.
    std::uint64_t start;  ///< Set to the cost of all that come before.
};

/// The items whose costs start in a range.
class WorkShare {
public:
    WorkShare(std::span<const WorkUnit> units, std::uint64_t from, std::uint64_t to)
        : units_(units), from_(from), to_(to) {}

    /// Calls `visit(unit, first item, end)` for each unit that has some.
    template <class Visit>
    void for_each(const Visit& visit) const {
        auto unit = std::partition_point(units_.begin() + 1, units_.end(),
                                         [&](const WorkUnit& own) { return own.start <= from_; }) -
                    1;
        for (; unit != units_.end() && unit->start < to_; ++unit) {
            const auto item_at = [&](std::uint64_t cost) -> std::size_t {
                if (cost <= unit->start ||
                    cost >= unit->start + std::uint64_t{unit->items} * unit->cost) {
                    return cost <= unit->start ? 0 : unit->items;
                }
                return static_cast<std::size_t>((cost - unit->start + unit->cost - 1) / unit->cost);
            };
            if (const std::size_t first = item_at(from_), end = item_at(to_); first != end) {
                visit(static_cast<std::size_t>(unit - units_.begin()), first, end);
            }
        }
    }

private:
    std::span<const WorkUnit> units_;
    std::uint64_t from_, to_;
};

/// Calls `body(share)` for shares that cover `units`, in the standard floating-point mode, which
/// the caller has set. With `alone` there is one share.
template <class Body>
void share_work(const Scene& scene, std::span<WorkUnit> units, bool alone, const Body& body) {
    // Less than two of these is not worth waking a thread for.
    constexpr std::uint64_t least_share = 16'000, shares_per_thread = 16;
    std::uint64_t total = 0;
    for (WorkUnit& unit : units) {
        unit.start = std::exchange(total, total + std::uint64_t{unit.items} * unit.cost);
    }
    const std::uint64_t most = alone || total < 2 * least_share ? 1 : threads(scene);
    // Volatile, or the body's large frame might be inlined here and so lie on the stack twice.
    void (*const volatile call)(const Body&, const WorkShare&) =
        [](const Body& own, const WorkShare& share) { own(share); };
    if (most == 1) {
        return total != 0 ? call(body, WorkShare(units, 0, total)) : void();
    }
    // As many for each thread, so that an item goes to the same one in every call. Moving its state
    // between two cores can cost more than the work on it.
    const std::uint64_t worth = total / least_share,
                        count = worth < most ? worth
                                             : most * std::min(4 * worth / most, shares_per_thread),
                        size = total / count + 1;
    const auto run = [&](std::size_t share) {
        call(body, WorkShare(units, share * size, (share + 1) * size));
    };
    parallel_for(
        scene, static_cast<std::size_t>(count), 1,
        [](const void* context, std::size_t share, std::size_t /*one*/) noexcept {
            const StandardFloatMode mode;
            (*static_cast<const decltype(run)*>(context))(share);
        },
        &run);
}

}  // namespace orrery::detail
