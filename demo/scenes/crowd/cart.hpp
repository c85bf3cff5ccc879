#pragma once

#include "scenes/crowd/draw_list.hpp"
#include "scenes/crowd/steering/cart_motion.hpp"

#include <orrery/hierarchy.hpp>

#include <array>
#include <optional>

namespace demo {

/// The nodes of the handcart, which its crew hang on too:
///
///     cart > axle > spokes
class Cart {
public:
    /// Where one of the crew stands, in the cart's space.
    static glm::vec3 place_of(std::size_t member);

    Cart(orrery::Hierarchy& scene, orrery::Node parent);

    void follow(orrery::Hierarchy& scene, const CartMotion& motion) const;
    /// `fraction` is as in `orrery::WorldView`.
    void draw(const orrery::Hierarchy& scene, std::optional<float> fraction, DrawList& list) const;

    orrery::Node node() const { return nodes_[0]; }
    /// Null if `node` is none of the cart's own.
    const char* name_of(orrery::Node node) const;

private:
    std::array<orrery::Node, 6> nodes_;  ///< By `Block::part`.
};

}  // namespace demo
