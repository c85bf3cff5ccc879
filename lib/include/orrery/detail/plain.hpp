// The values that cross into compiled code. A consumer's GLM_FORCE_* macros change the size and the
// order of glm's types, so the compiled libraries never touch one.
#pragma once

#include <cstddef>
#include <cstdint>

namespace orrery::detail {

template <class Real>
struct Vector {
    Real x = 0, y = 0, z = 0;
};

template <class Real>
struct Quaternion {
    Real x = 0, y = 0, z = 0, w = 1;
};

using Float3 = Vector<float>;
using Double3 = Vector<double>;
using Quat = Quaternion<float>;
using DoubleQuat = Quaternion<double>;

struct Trs {
    Float3 translation{};
    Quat rotation{};
    Float3 scale{1, 1, 1};
};

struct Matrix4 {
    float columns[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
};

/// The part of a local that a run of values sets.
enum class Channel : std::uint8_t {
    translation,
    rotation,
    scale,
    transform,
    matrix,
    precise_translation,
    precise_rotation,
};

/// A run of the caller's values, with what is needed to read them.
struct Values {
    Channel channel = Channel::transform;
    const void* data = nullptr;
    std::size_t count = 0;
    std::size_t stride = 0;
    bool w_first = false;  ///< Quaternions are w, x, y, z rather than x, y, z, w.
    std::size_t rotation_offset = offsetof(Trs, rotation);
    std::size_t scale_offset = offsetof(Trs, scale);
};

}  // namespace orrery::detail
