// The general way to change a local: read all of it, alter the copy, and commit that.
#pragma once

#include "hierarchy/scene.hpp"
#include "memory/inline.hpp"

#include <optional>

namespace orrery::detail {

/// All that a node keeps of its local.
struct Local {
    Trs trs{};
    std::optional<Basis> remainder{};
    std::optional<PreciseLocal> precise{};

    Double3 translation() const { return precise ? precise->translation : widen(trs.translation); }

    /// Of unit length to double precision.
    DoubleQuat rotation() const {
        return precise ? precise->rotation : normalized(widen(trs.rotation));
    }

    /// R * S * remainder, given `rotation()`.
    Basis basis(const DoubleQuat& unit) const {
        const Basis turned = scaled(to_basis(unit), widen(trs.scale));
        return remainder ? turned * *remainder : turned;
    }

    Affine affine() const { return {basis(rotation()), translation()}; }

    void make_precise() { precise = {translation(), rotation()}; }

    /// These keep double precision where the local has it.
    void set_translation(const Double3& value) {
        trs.translation = narrow(value);
        if (precise) {
            precise->translation = value;
        }
    }
    void set_rotation(const DoubleQuat& unit) {
        if (precise) {
            set_precise_rotation(unit);
        } else if (!(std::abs(unit.w - trs.rotation.w) < 1e-6 &&
                     length(unit - rotation()) < rotation_noise)) {
            trs.rotation = narrow(unit);
        }
    }
    void set_precise_rotation(const DoubleQuat& unit);

    /// Replaces the rotation, the scale and the remainder, which are also the hint.
    void set_basis(const Basis& value);

    /// Whether the floats hold it without overflow.
    bool fits() const {
        return finite(trs.translation) && finite(trs.rotation) && finite(trs.scale) &&
               (!remainder || finite(*remainder));
    }
};

inline bool is_special(const Scene& scene, std::uint32_t slot) {
    return relaxed::load(scene.state.any_special) != 0 && scene.storage.is_special(slot);
}

/// Stores a valid value in a slot that is not special, and so has no side record to update.
template <Channel Part, class Value>
ORRERY_INLINE void store_plain(Scene& scene, std::uint32_t index, std::uint32_t slot,
                               const Value& value) {
    Storage& storage = scene.storage;
    LocalBlock& block = storage.locals[block_of(slot)];
    bool changed = false;
    if constexpr (std::is_same_v<Value, Float3>) {
        changed = LocalBlock::replace(Part == Channel::scale ? block.scales : block.translations,
                                      lane_of(slot), value);
    } else if constexpr (Part == Channel::rotation) {
        changed = LocalBlock::replace(rotation_at(storage.locals.data(), slot), &value);
    } else {
        changed = block.replace(lane_of(slot), value);
    }
    if (changed) {
        storage.mark(slot);
        scene.watches.note_edit(index);
    }
}

Local read_special_local(const Scene& scene, std::uint32_t index);

inline Local read_local(const Scene& scene, std::uint32_t index) {
    const std::uint32_t slot = scene.nodes.handles[index].slot;
    return is_special(scene, slot) ? read_special_local(scene, index)
                                   : Local{scene.storage.local(slot)};
}

/// Makes sure that the node has the side records which `local` needs.
[[nodiscard]] bool make_records(Scene& scene, std::uint32_t index, const Local& local);

/// Writes a local whose records have been made, and says whether that changed it. Marks nothing.
bool store_local(Scene& scene, std::uint32_t index, const Local& local);

Error commit_special(Scene& scene, std::uint32_t index, const Local& local);

/// Checks, stores and marks.
ORRERY_INLINE Error commit(Scene& scene, std::uint32_t index, const Local& local) {
    const std::uint32_t slot = scene.nodes.handles[index].slot;
    if (local.remainder || local.precise || is_special(scene, slot) || !local.fits()) {
        return commit_special(scene, index, local);
    }
    store_plain<Channel::transform>(scene, index, slot, local.trs);
    return Error::none;
}

/// Gives a node other traits, for which it has the records.
void set_traits(Scene& scene, std::uint32_t index, std::uint8_t has);

/// Applies the caller's value at `position` to `local`, or says why that cannot be done.
Error apply_value(Local& local, const Values& values, std::size_t position);

/// Sets one living node from the caller's value at `position`, with every check.
Error write_value(Scene& scene, std::uint32_t index, const Values& values, std::size_t position);

}  // namespace orrery::detail
