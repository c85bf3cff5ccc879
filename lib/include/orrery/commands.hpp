#pragma once

#include <orrery/detail/calls.hpp>
#include <orrery/hierarchy.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace orrery {

/// Structural edits that a job records now and the owner of the hierarchy applies later.
///
///     // In a job:
///     const orrery::Node shell = commands[job].create({.translation = muzzle});
///     commands[job].create(shell, {.translation = {0, 0, 1}});
///
///     // Afterwards:
///     for (orrery::Commands& buffer : commands) buffer.apply(scene);
///
/// Give each job, not each thread, a buffer of its own, and apply them in a fixed order: then the
/// result does not depend on timing. A buffer is used by one thread at a time, and keeps its
/// memory.
class Commands {
public:
    Commands() = default;

    /// Allocates nothing yet. A null `allocator` is the C++ heap.
    explicit Commands(Allocator* allocator) { list_.allocator = allocator; }
    ~Commands() { detail::release(list_); }

    /// `other` is left as `Commands()`.
    Commands(Commands&& other) noexcept : list_(std::exchange(other.list_, {})) {}
    Commands& operator=(Commands&& other) noexcept {
        Commands taken(std::move(other));
        std::swap(list_, taken.list_);
        return *this;
    }
    Commands(const Commands&) = delete;
    Commands& operator=(const Commands&) = delete;

    /// Returns a placeholder, which later commands of this buffer accept in place of a node.
    /// Anywhere else it is a dead handle.
    Node create(const Transform& local = {}) { return create(Node{}, local); }
    Node create(Node parent, const Transform& local = {}) {
        return detail::record(
            list_, {.kind = Kind::create, .parent = parent, .local = detail::plain(local)});
    }
    Node clone(Node node, Node parent) {
        return detail::record(list_, {.kind = Kind::clone, .node = node, .parent = parent});
    }
    void destroy(Node node) { detail::record(list_, {.kind = Kind::destroy, .node = node}); }
    void set_parent(Node node, Node parent, Keep keep = Keep::local) {
        detail::record(list_,
                       {.kind = Kind::set_parent, .keep = keep, .node = node, .parent = parent});
    }
    void set_local(Node node, const Transform& local) {
        detail::record(list_,
                       {.kind = Kind::set_local, .node = node, .local = detail::plain(local)});
    }
    void set_user_value(Node node, std::uint64_t value) {
        detail::record(list_, {.kind = Kind::set_user_value, .node = node, .user_value = value});
    }

    /// Runs the commands in the order of their recording, and leaves the buffer empty. A refused
    /// command does not stop the others. Each refusal goes to the handler, with the command's
    /// position as `Status::index`, and the first is returned. If recording ran out of memory, no
    /// command is run.
    Status apply(Hierarchy& scene) { return detail::apply(detail::Access::scene(scene), list_); }

    /// After `apply`, and until the next command is recorded: the node that a placeholder became,
    /// or a dead handle if its command was refused. Any other handle is returned as it is.
    Node resolve(Node placeholder) const { return detail::resolve(list_, placeholder); }

    /// The number of commands recorded and not yet applied.
    std::size_t size() const { return list_.spent ? 0 : list_.size; }

    /// Drops the commands that have not been applied.
    void clear() { detail::clear(list_); }

private:
    friend struct detail::PlainCalls;
    using Kind = detail::Command::Kind;

    detail::CommandList list_;
};

}  // namespace orrery
