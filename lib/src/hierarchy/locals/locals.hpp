// The general way to change a local: read all of it, alter the copy, and commit that.
#pragma once

#include "hierarchy/scene.hpp"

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
    void set_translation(const Double3& value);
    void set_rotation(const DoubleQuat& unit);

    /// Replaces the rotation, the scale and the remainder, which are also the hint.
    void set_basis(const Basis& value);

    /// Whether the floats hold it without overflow.
    bool fits() const;
};

Local read_local(const Scene& scene, std::uint32_t index);

/// Makes sure that the node has the side records which `local` needs.
[[nodiscard]] bool make_records(Scene& scene, std::uint32_t index, const Local& local);

/// Writes a local whose records have been made, and says whether that changed it. Marks nothing.
bool store_local(Scene& scene, std::uint32_t index, const Local& local);

/// Checks, stores and marks.
Error commit(Scene& scene, std::uint32_t index, const Local& local);

/// Gives a node other traits, for which it has the records.
void set_traits(Scene& scene, std::uint32_t index, std::uint8_t has);

/// Applies the caller's value at `position` to `local`, or says why that cannot be done.
Error apply_value(Local& local, const Values& values, std::size_t position);

/// Sets one living node from the caller's value at `position`, with every check.
Error write_value(Scene& scene, std::uint32_t index, const Values& values, std::size_t position);

}  // namespace orrery::detail
