#include "hierarchy/locals/locals.hpp"

#include "hierarchy/locals/values.hpp"
#include "hierarchy/ticks/precise_ticks.hpp"
#include "maths/decompose.hpp"

#include <cassert>

namespace orrery::detail {
namespace {

// A value equal to the one that was read changes nothing, not even the precision of its node.

Error apply_translation(Local& local, const Float3& value) {
    if (!same_bits(local.trs.translation, value)) {
        local.set_translation(widen(value));
    }
    return admit(value);
}

Error apply_rotation(Local& local, Quat value) {
    const Error error = admit(value);
    if (local.precise && !same_bits(local.trs.rotation, value)) {
        local.precise->rotation = normalized(widen(value));
    }
    local.trs.rotation = value;
    return error;
}

Error apply_transform(Local& local, Trs value) {
    const Error error = admit(value);
    if (same_bits(local.trs, value)) {
        return error;
    }
    const bool keeps_a_part = same_bits(local.trs.translation, value.translation) ||
                              same_bits(local.trs.rotation, value.rotation);
    if (local.precise && keeps_a_part && error == Error::none) {
        apply_translation(local, value.translation);
        apply_rotation(local, value.rotation);
        local = {value, std::nullopt, local.precise};
    } else {
        local = {value};
    }
    return error;
}

Error apply_matrix(Local& local, const Matrix4& value) {
    const Error error = admit(value);
    const Affine affine = widen(value);
    if (error == Error::none && !(same_bits(narrow(affine.position), local.trs.translation) &&
                                  same_bits(narrow(affine), narrow(local.affine())))) {
        local.precise.reset();
        local.set_translation(affine.position);
        local.set_basis(affine.basis);
    }
    return error == Error::none && !local.fits() ? Error::not_finite : error;
}

Error apply_precise_translation(Local& local, const Double3& value) {
    local.make_precise();
    local.set_translation(value);
    return admit(value);
}

Error apply_precise_rotation(Local& local, DoubleQuat value) {
    const Error error = admit(value);
    local.make_precise();
    if (!same_bits(local.rotation(), value)) {
        local.set_rotation(value);
    }
    return error;
}

/// Checks a value and stores it in a slot that is not special.
template <Channel Part, class Value>
inline Error write_in_place(Scene& scene, std::uint32_t index, std::uint32_t slot, Value value) {
    const Error error = admit(value);
    if (error == Error::none) [[likely]] {
        store_plain<Part>(scene, index, slot, value);
    }
    return error;
}

Status set_any(Scene& scene, const char* call, Node node, Channel channel, const void* value) {
    const bool lives = scene.nodes.slot_of(node) != 0;
    return refuse_on_error(
        scene, call, node,
        lives ? write_value(scene, node.index(), {channel, value, 1}, 0) : Error::dead_handle);
}

template <Channel Part, class Value>
Status set(Scene& scene, const char* call, Node node, const Value& value) {
    const std::uint32_t slot = scene.nodes.slot_of(node);
    if (slot != 0 && !is_special(scene, slot) &&
        write_in_place<Part>(scene, node.index(), slot, value) == Error::none) [[likely]] {
        return {};
    }
    return set_any(scene, call, node, Part, &value);
}

}  // namespace

void Local::set_precise_rotation(const DoubleQuat& unit) {
    // As a setter or a load would leave it, which then changes nothing.
    admit(precise->rotation = unit);
    trs.rotation = narrow(precise->rotation);
}

void Local::set_basis(const Basis& value) {
    const Factors factors = factorize(value, trs, precise.has_value());
    set_rotation(factors.rotation);
    trs.scale = narrow(factors.scale);
    remainder = factors.remainder;
}

Local read_special_local(const Scene& scene, std::uint32_t index) {
    assert(scene.nodes.handles[index].slot != 0);
    const std::uint32_t slot = scene.nodes.handles[index].slot;
    const std::uint8_t has = scene.traits_at(slot);
    Local local{scene.storage.local(slot)};
    if ((has & traits::remainder) != 0) {
        local.remainder = scene.remainders[index];
    }
    if ((has & traits::precise) != 0) {
        local.precise = scene.double_records[index].local;
    }
    return local;
}

bool make_records(Scene& scene, std::uint32_t index, const Local& local) {
    const std::uint8_t has = scene.nodes.links[index].traits;
    const bool remainder = local.remainder && (has & traits::remainder) == 0;
    const bool record = local.precise && (has & traits::double_world) == 0;
    if (!remainder && !record) {
        return true;
    }
    const std::lock_guard lock(scene.mutex);
    const auto make = [&](auto& table) {
        const bool made =
            table.contains(index) || table.make_room(scene.host.allocator, scene.capacity, 1);
        if (made) {
            table.add(index);
        }
        return made;
    };
    return (!remainder || make(scene.remainders)) && (!record || make(scene.double_records));
}

bool store_local(Scene& scene, std::uint32_t index, const Local& local) {
    assert(!local.remainder || scene.remainders.contains(index));
    assert(!local.precise || scene.double_records.contains(index));
    const std::uint32_t slot = scene.nodes.handles[index].slot;
    const std::uint8_t had = scene.traits_at(slot);
    const auto has = static_cast<std::uint8_t>((had & traits::inheritance) |
                                               (local.remainder ? traits::remainder : 0) |
                                               (local.precise ? traits::precise : 0));
    bool changed =
        scene.storage.locals[block_of(slot)].replace(lane_of(slot), local.trs) || has != had;
    if (local.remainder && (has != had || !same_bits(scene.remainders[index], *local.remainder))) {
        scene.remainders[index] = *local.remainder;
        scene.storage.history.note_stale(slot);
        changed = true;
    }
    if (local.precise) {
        DoubleRecord& record = scene.double_records[index];
        changed = changed || !same_bits(record.local, *local.precise);
        record.local = *local.precise;
        if ((had & traits::precise) == 0) {
            record.ticks = widened_ticks(scene.storage.history, slot);
        }
    }
    if (has != had) {
        set_traits(scene, index, has);
    }
    if (changed) {
        scene.watches.note_edit(index);
    }
    return changed;
}

Error commit_special(Scene& scene, std::uint32_t index, const Local& local) {
    if (!local.fits()) {
        return Error::not_finite;
    }
    if (!make_records(scene, index, local)) {
        return Error::no_memory;
    }
    if (store_local(scene, index, local)) {
        scene.storage.mark(scene.nodes.handles[index].slot);
    }
    return Error::none;
}

void set_traits(Scene& scene, std::uint32_t index, std::uint8_t has) {
    assert((has & traits::double_world) == 0 || scene.double_records.contains(index));
    const std::uint32_t slot = scene.nodes.handles[index].slot;
    scene.nodes.links[index].traits = has;
    scene.watches.release(index);
    scene.storage.history.note_stale(slot);
    relaxed::change(scene.storage.special[block_of(slot)], [&](Lanes lanes) {
        return has != 0 ? Lanes(lanes | lane_bit(slot)) : without(lanes, lane_bit(slot));
    });
    scene.note_double_child(slot);
    relaxed::raise<std::uint8_t>(scene.state.any_special, 1);
    relaxed::raise<std::uint8_t>(scene.state.large_world, (has & traits::precise) != 0 ? 1 : 0);
}

Error apply_value(Local& local, const Values& values, std::size_t position) {
    const std::byte* bytes = address(values, position);
    switch (values.channel) {
        case Channel::translation: return apply_translation(local, read<Float3>(bytes));
        case Channel::rotation:
            return apply_rotation(local, read_rotation<float>(bytes, values.w_first));
        case Channel::scale: local.trs.scale = read<Float3>(bytes); return admit(local.trs.scale);
        case Channel::transform: return apply_transform(local, read_transform(values, position));
        case Channel::matrix: return apply_matrix(local, read<Matrix4>(bytes));
        case Channel::precise_translation:
            return apply_precise_translation(local, read<Double3>(bytes));
        case Channel::precise_rotation:
            return apply_precise_rotation(local, read_rotation<double>(bytes, values.w_first));
    }
    return Error::invalid_argument;
}

Error write_value(Scene& scene, std::uint32_t index, const Values& values, std::size_t position) {
    assert(position < values.count && scene.nodes.handles[index].slot != 0);
    if (const std::uint32_t slot = scene.nodes.handles[index].slot; !is_special(scene, slot)) {
        const std::byte* bytes = address(values, position);
        switch (values.channel) {
            case Channel::translation:
                return write_in_place<Channel::translation>(scene, index, slot,
                                                            read<Float3>(bytes));
            case Channel::rotation:
                return write_in_place<Channel::rotation>(
                    scene, index, slot, read_rotation<float>(bytes, values.w_first));
            case Channel::scale:
                return write_in_place<Channel::scale>(scene, index, slot, read<Float3>(bytes));
            case Channel::transform:
                return write_in_place<Channel::transform>(scene, index, slot,
                                                          read_transform(values, position));
            default: break;
        }
    }
    const StandardFloatMode mode;
    Local local = read_local(scene, index);
    const Error error = apply_value(local, values, position);
    return error == Error::none ? commit(scene, index, local) : error;
}

Status set_translation(Scene& scene, Node node, const Float3& translation) noexcept {
    return set<Channel::translation>(scene, "set_translation", node, translation);
}

Status set_rotation(Scene& scene, Node node, const Quat& rotation) noexcept {
    return set<Channel::rotation>(scene, "set_rotation", node, rotation);
}

Status set_scale(Scene& scene, Node node, const Float3& scale) noexcept {
    return set<Channel::scale>(scene, "set_scale", node, scale);
}

Status set_local(Scene& scene, Node node, const Trs& local) noexcept {
    return set<Channel::transform>(scene, "set_local", node, local);
}

Status set_local(Scene& scene, Node node, const Matrix4& local) noexcept {
    return set_any(scene, "set_local", node, Channel::matrix, &local);
}

Status set_precise_translation(Scene& scene, Node node, const Double3& translation) noexcept {
    return set_any(scene, "set_precise_translation", node, Channel::precise_translation,
                   &translation);
}

Status set_precise_rotation(Scene& scene, Node node, const DoubleQuat& rotation) noexcept {
    return set_any(scene, "set_precise_rotation", node, Channel::precise_rotation, &rotation);
}

Trs local(const Scene& scene, Node node) noexcept {
    const std::uint32_t slot = scene.nodes.slot_of(node);
    return slot == 0 ? Trs{} : scene.storage.local(slot);
}

Matrix4 local_matrix(const Scene& scene, Node node) noexcept {
    const StandardFloatMode mode;
    return alive(scene, node) ? narrow(read_local(scene, node.index()).affine()) : Matrix4{};
}

Double3 precise_translation(const Scene& scene, Node node) noexcept {
    const StandardFloatMode mode;
    return alive(scene, node) ? read_local(scene, node.index()).translation() : Double3{};
}

DoubleQuat precise_rotation(const Scene& scene, Node node) noexcept {
    const StandardFloatMode mode;
    return alive(scene, node) ? read_local(scene, node.index()).rotation() : DoubleQuat{};
}

}  // namespace orrery::detail
