// The edits that `Commands` can record. Each does what the call of its name without `try_` does,
// but leaves it to its caller to tell the handler of a refusal.
#pragma once

#include "hierarchy/scene.hpp"

namespace orrery::detail {

/// These two set `made` to the new node, or to a dead one.
Status try_create(Scene& scene, Node parent, const Trs& local, Node& made);
Status try_clone(Scene& scene, Node node, Node parent, Node& made);

Status try_destroy(Scene& scene, Node node);
Status try_set_parent(Scene& scene, Node node, Node parent, Keep keep);
Status try_set_user_value(Scene& scene, Node node, std::uint64_t value);

}  // namespace orrery::detail
