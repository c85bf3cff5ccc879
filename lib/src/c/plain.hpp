// C's values have the layouts of the plain ones that compiled code takes, so an array of them goes
// through as it lies.
#pragma once

#include <orrery/c/values.h>
#include <orrery/detail/plain.hpp>
#include <orrery/node.hpp>

#include <bit>
#include <cstddef>
#include <optional>

namespace orrery::c {

static_assert(offsetof(OrreryTransform, rotation) == offsetof(detail::Trs, rotation) &&
              offsetof(OrreryTransform, scale) == offsetof(detail::Trs, scale));
static_assert(sizeof(Node) == sizeof(OrreryNode) && alignof(Node) <= alignof(OrreryNode));
static_assert(ORRERY_NO_INDEX == no_parent);

inline Node node_of(OrreryNode node) { return Node::from_bits(node); }

inline auto plain(const OrreryVec3* value) { return std::bit_cast<detail::Float3>(*value); }
inline auto plain(const OrreryDVec3* value) { return std::bit_cast<detail::Double3>(*value); }
inline auto plain(const OrreryQuat* value) { return std::bit_cast<detail::Quat>(*value); }
inline auto plain(const OrreryDQuat* value) { return std::bit_cast<detail::DoubleQuat>(*value); }
inline auto plain(const OrreryTransform* value) { return std::bit_cast<detail::Trs>(*value); }
inline auto plain(const OrreryMat4* value) { return std::bit_cast<detail::Matrix4>(*value); }

/// The reverse of `plain`.
template <class Value>
void store(Value* place, const decltype(plain(place))& value) {
    *place = std::bit_cast<Value>(value);
}

inline std::optional<float> fraction_of(const float* fraction) {
    return fraction != nullptr ? std::optional(*fraction) : std::nullopt;
}

/// For the views of worlds, of palettes and for culling.
template <class View>
requires requires(const View& view) { view.interpolated; }
std::optional<float> fraction_of(const View& view) {
    return fraction_of(view.interpolated != 0 ? &view.fraction : nullptr);
}

}  // namespace orrery::c
