#pragma once

#include "scenes/model_drawing/model_parts.hpp"

#include <glm/mat3x4.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace demo {

/// The things between which a character's hands have to choose. A file often has every sword and
/// shield in place at once, for a game to switch: rigid meshes that share a parent, whose name has
/// the word "hand", "handslot" or "weapon".
class Handheld {
public:
    /// `model` must outlive this.
    explicit Handheld(const ModelParts& model);

    bool empty() const { return hands_.empty(); }

    /// Leaves each hand one of the things that are switched on, by shrinking the others to nothing
    /// in one copy's palette.
    void keep_one_each(std::uint64_t seed, std::span<glm::mat3x4> palette) const;

private:
    const ModelParts& model_;
    std::vector<std::vector<const Part*>> hands_;  ///< For each thing, its first part.
};

}  // namespace demo
