#include "binding/refusals.hpp"

#include "hierarchy/scene.hpp"

#include <bit>
#include <cstdio>

namespace orrery {

const char* describe(Error error) noexcept {
    switch (error) {
        case Error::none: return "success";
        case Error::dead_handle: return "dead handle";
        case Error::cycle: return "cycle: a node would be its own ancestor";
        case Error::not_finite: return "value not finite";
        case Error::zero_quaternion: return "zero quaternion";
        case Error::zero_direction: return "axis or direction of zero length";
        case Error::not_affine: return "matrix not affine: its last row is not (0, 0, 0, 1)";
        case Error::singular_parent: return "singular parent: its world has no inverse";
        case Error::node_limit: return "limit of 67,108,864 nodes";
        case Error::level_limit: return "limit of 65,536 levels";
        case Error::no_memory: return "no memory";
        case Error::size_mismatch: return "sizes do not match";
        case Error::invalid_argument: return "argument out of range";
        case Error::lost_position:
            return "a range lost its place: the nodes around it were removed";
        case Error::not_sibling: return "not siblings: the two nodes have different parents";
        case Error::wrong_kind:
            return "wrong kind of instance: only a compact one expands, and only an ordinary one "
                   "compacts";
        case Error::joint_limit: return "limit of 1,024 joints in a compact instance";
        case Error::unlike_skeleton:
            return "a joint was destroyed, reparented or given an inherit flag, or a root was "
                   "moved by hand";
        case Error::wrong_skeleton:
            return "the clip or skin was made for a skeleton whose joints lie elsewhere: use "
                   "bound_to to match them by name";
        case Error::not_an_archive: return "not an Orrery archive";
        case Error::short_archive: return "short archive: its end is missing";
        case Error::damaged_archive: return "damaged archive";
        case Error::newer_archive: return "the archive needs a newer release of Orrery";
        case Error::wrong_archive: return "the archive holds another kind of object";
        case Error::node_in_use: return "the node is a joint of an instance already";
        case Error::missing_clip: return "a clip that is playing is not in the table of clips";
        case Error::changed_clip: return "a clip of the table is not the one that was saved there";
        case Error::changed_skeleton: return "the skeleton is not the one that was saved";
        case Error::failed_asset:
            return "an asset came out of a Result that had failed: read its message";
    }
    return "unknown error";
}

Status detail::refuse(const Scene& scene, const char* call, Status status) noexcept {
    return refuse(scene.host, call, status);
}

Status detail::refuse(const Host& host, const char* call, Status status) noexcept {
    if (host.handler) {
        host.handler({call, status});
    } else {
        print_refusal(host.refusals, call, status.node, status.index, status.message());
    }
    return status;
}

void detail::print_refusal(std::atomic<std::uint64_t>& refusals, const char* call, Node node,
                           std::uint32_t index, const char* cause) noexcept {
    constexpr std::uint64_t shown_in_full = 8;
    const std::uint64_t count = refusals.fetch_add(1, std::memory_order_relaxed) + 1;
    if (count > shown_in_full && !std::has_single_bit(count)) {
        return;
    }
    char subject[32] = "", entry[32] = "", tally[64] = "";
    if (node && node.index() < max_nodes) {
        std::snprintf(subject, sizeof subject, " for node %u", static_cast<unsigned>(node.index()));
    }
    if (index != no_index) {
        std::snprintf(entry, sizeof entry, " at entry %u", static_cast<unsigned>(index));
    }
    if (count >= shown_in_full) {
        std::snprintf(tally, sizeof tally, " (refusal %llu; the next shown is %llu)",
                      static_cast<unsigned long long>(count), 2ULL * count);
    }
    std::fprintf(stderr, "orrery: %s refused%s%s: %s%s\n", call, subject, entry, cause, tally);
}

}  // namespace orrery
