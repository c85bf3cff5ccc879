// The buffers behind `Commands`. A placeholder's index is its command's position with the top bit
// set, which no node's index has, and its generation is the recording's tag.

#include "hierarchy/locals/locals.hpp"
#include "hierarchy/nodes/edits.hpp"
#include "memory/heap.hpp"

#include <utility>

namespace orrery::detail {
namespace {

constexpr std::uint32_t placeholder_bit = 0x80000000;

bool make_room_for_one(CommandList& list) {
    if (list.size < list.capacity) {
        return true;
    }
    const std::size_t capacity = std::max<std::size_t>(16, 2 * list.capacity);
    Allocator& allocator = or_heap(list.allocator);
    auto* commands = capacity < placeholder_bit ? static_cast<Command*>(allocator.allocate(
                                                      capacity * sizeof(Command), alignof(Command)))
                                                : nullptr;
    if (commands == nullptr) {
        return false;
    }
    std::uninitialized_copy_n(list.commands, list.size, commands);
    release(list);
    list.commands = commands;
    list.capacity = capacity;
    return true;
}

/// Differs between buffers, through the address, and between the recordings of one.
std::uint32_t next_tag(const CommandList& list) {
    const std::uint64_t seed = reinterpret_cast<std::uintptr_t>(list.commands) + list.tag;
    return static_cast<std::uint32_t>((seed * 0x9E3779B97F4A7C15) >> 32);
}

bool makes_node(const Command& command) {
    return command.kind == Command::Kind::create || command.kind == Command::Kind::clone;
}

/// Of the first `done` commands, each that made a node has left it in `node`.
Node translate(const CommandList& list, std::size_t done, Node node) {
    const std::uint32_t position = node.index() ^ placeholder_bit;
    return generation_of(node) == list.tag && position < done && makes_node(list.commands[position])
               ? list.commands[position].node
               : node;
}

Status try_set_local(Scene& scene, Node node, const Trs& local) {
    return {alive(scene, node)
                ? write_value(scene, node.index(), {Channel::transform, &local, 1}, 0)
                : Error::dead_handle,
            no_index, node};
}

/// Runs the command, and says which call it stood for and how that ended.
Refusal run(Scene& scene, Command& command) {
    const Node node = command.node;
    switch (command.kind) {
        case Command::Kind::create:
            return {"create", try_create(scene, command.parent, command.local, command.node)};
        case Command::Kind::clone:
            return {"clone", try_clone(scene, node, command.parent, command.node)};
        case Command::Kind::destroy: return {"destroy", try_destroy(scene, node)};
        case Command::Kind::set_parent:
            return {"set_parent", try_set_parent(scene, node, command.parent, command.keep)};
        case Command::Kind::set_local:
            return {"set_local", try_set_local(scene, node, command.local)};
        case Command::Kind::set_user_value:
            return {"set_user_value", try_set_user_value(scene, node, command.user_value)};
    }
    return {};
}

}  // namespace

Node record(CommandList& list, const Command& command) noexcept {
    if (std::exchange(list.spent, false)) {
        clear(list);
    }
    if (!make_room_for_one(list)) {
        list.out_of_memory = true;
        return dead_node;
    }
    if (list.size == 0) {
        list.tag = next_tag(list);
    }
    std::construct_at(list.commands + list.size, command);
    return make_node(placeholder_bit | static_cast<std::uint32_t>(list.size++), list.tag);
}

Status apply(Scene& scene, CommandList& list) noexcept {
    const Zone zone = scene.host.zone("Orrery Commands::apply");
    if (list.out_of_memory) {
        clear(list);
        return refuse(scene, "Commands::apply", {Error::no_memory});
    }
    Status first_refusal;
    for (std::size_t position = 0; position < list.size && !list.spent; ++position) {
        Command& command = list.commands[position];
        command.node = translate(list, position, command.node);
        command.parent = translate(list, position, command.parent);
        auto [call, status] = run(scene, command);
        status.index = static_cast<std::uint32_t>(position);
        status = refuse_on_error(scene, call, status);
        first_refusal = first_refusal ? status : first_refusal;
    }
    list.spent = true;
    return first_refusal;
}

Node resolve(const CommandList& list, Node placeholder) noexcept {
    return translate(list, list.spent ? list.size : 0, placeholder);
}

void clear(CommandList& list) noexcept {
    // The commands that have run are kept for `resolve`.
    list.size = list.spent ? list.size : 0;
    list.out_of_memory = false;
}

void release(CommandList& list) noexcept {
    if (list.commands != nullptr) {
        or_heap(list.allocator)
            .deallocate(list.commands, list.capacity * sizeof(Command), alignof(Command));
    }
}

}  // namespace orrery::detail
