#include "c/objects.hpp"
#include "c/plain_calls.hpp"

using namespace orrery;
using namespace orrery::c;

struct OrreryCommands : WithAllocator<Commands> {
    using WithAllocator::WithAllocator;
};

OrreryStatus orrery_commands_create(const OrreryAllocator* allocator, OrreryCommands** commands) {
    return create_with(__func__, allocator, commands);
}

void orrery_commands_destroy(OrreryCommands* commands) { destroy_with_allocator(commands); }

OrreryStatus orrery_commands_create_node(OrreryCommands* commands, OrreryNode parent,
                                         const OrreryTransform* local, OrreryNode* placeholder) {
    return Call(__func__).output(placeholder, ORRERY_DEAD_NODE).need(commands).run([&] {
        *placeholder =
            detail::PlainCalls::record(commands->value,
                                       {.kind = detail::Command::Kind::create,
                                        .parent = node_of(parent),
                                        .local = local != nullptr ? plain(local) : detail::Trs{}})
                .bits();
    });
}

OrreryStatus orrery_commands_clone_node(OrreryCommands* commands, OrreryNode node,
                                        OrreryNode parent, OrreryNode* placeholder) {
    return Call(__func__).output(placeholder, ORRERY_DEAD_NODE).need(commands).run([&] {
        *placeholder = commands->value.clone(node_of(node), node_of(parent)).bits();
    });
}

OrreryStatus orrery_commands_destroy_node(OrreryCommands* commands, OrreryNode node) {
    return Call(__func__).need(commands).run([&] { commands->value.destroy(node_of(node)); });
}

OrreryStatus orrery_commands_set_parent(OrreryCommands* commands, OrreryNode node,
                                        OrreryNode parent, OrreryKeep keep) {
    Call call(__func__);
    const Keep kept = call.need(commands).choice(keep, {Keep::local, Keep::world});
    return call.run([&] { commands->value.set_parent(node_of(node), node_of(parent), kept); });
}

OrreryStatus orrery_commands_set_local(OrreryCommands* commands, OrreryNode node,
                                       const OrreryTransform* local) {
    return Call(__func__).need(commands, local).run([&] {
        detail::PlainCalls::record(commands->value, {.kind = detail::Command::Kind::set_local,
                                                     .node = node_of(node),
                                                     .local = plain(local)});
    });
}

OrreryStatus orrery_commands_set_user_value(OrreryCommands* commands, OrreryNode node,
                                            uint64_t value) {
    return Call(__func__).need(commands).run(
        [&] { commands->value.set_user_value(node_of(node), value); });
}

OrreryStatus orrery_commands_apply(OrreryCommands* commands, OrreryHierarchy* scene,
                                   OrreryRefusal* refusal) {
    return Call(__func__, scene, refusal).need(commands).run([&] {
        return commands->value.apply(scene->value);
    });
}

OrreryNode orrery_commands_resolve(const OrreryCommands* commands, OrreryNode placeholder) {
    return commands != nullptr ? commands->value.resolve(node_of(placeholder)).bits() : 0;
}

size_t orrery_commands_size(const OrreryCommands* commands) {
    return commands != nullptr ? commands->value.size() : 0;
}

OrreryStatus orrery_commands_clear(OrreryCommands* commands) {
    return Call(__func__).need(commands).run([&] { commands->value.clear(); });
}
