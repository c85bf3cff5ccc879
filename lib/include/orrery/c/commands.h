/// @file
/// `orrery::Commands`: structural edits that a job records now and the owner of the hierarchy
/// applies later. Recording checks only its pointers and enumerators.
#pragma once

#include <orrery/c/base.h>
#include <orrery/c/hierarchy.h>
#include <orrery/c/host.h>
#include <orrery/c/node.h>
#include <orrery/c/values.h>

/// One thread uses a buffer at a time.
typedef struct OrreryCommands OrreryCommands;

/// A null `allocator` is the C++ heap.
ORRERY_C_API OrreryStatus orrery_commands_create(const OrreryAllocator* allocator,
                                                 OrreryCommands** commands);
ORRERY_C_API void orrery_commands_destroy(OrreryCommands* commands);

/// These two give a placeholder, which later commands of this buffer accept in place of a node. A
/// null `local` is identity.
ORRERY_C_API OrreryStatus orrery_commands_create_node(OrreryCommands* commands, OrreryNode parent,
                                                      const OrreryTransform* local,
                                                      OrreryNode* placeholder);
ORRERY_C_API OrreryStatus orrery_commands_clone_node(OrreryCommands* commands, OrreryNode node,
                                                     OrreryNode parent, OrreryNode* placeholder);

ORRERY_C_API OrreryStatus orrery_commands_destroy_node(OrreryCommands* commands, OrreryNode node);
ORRERY_C_API OrreryStatus orrery_commands_set_parent(OrreryCommands* commands, OrreryNode node,
                                                     OrreryNode parent, OrreryKeep keep);
ORRERY_C_API OrreryStatus orrery_commands_set_local(OrreryCommands* commands, OrreryNode node,
                                                    const OrreryTransform* local);
ORRERY_C_API OrreryStatus orrery_commands_set_user_value(OrreryCommands* commands, OrreryNode node,
                                                         uint64_t value);

/// Runs the commands in order, and leaves the buffer empty. A refused command does not stop the
/// others: the refusal's `index` is the position of the first.
ORRERY_C_API OrreryStatus orrery_commands_apply(OrreryCommands* commands, OrreryHierarchy* scene,
                                                OrreryRefusal* refusal);

/// After `orrery_commands_apply`, and until the next command: the node that a placeholder became,
/// or a dead handle if its command was refused.
ORRERY_C_API OrreryNode orrery_commands_resolve(const OrreryCommands* commands,
                                                OrreryNode placeholder);

/// The number of commands recorded and not yet applied.
ORRERY_C_API size_t orrery_commands_size(const OrreryCommands* commands);

/// Drops those.
ORRERY_C_API OrreryStatus orrery_commands_clear(OrreryCommands* commands);
