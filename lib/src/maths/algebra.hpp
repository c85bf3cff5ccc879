// Vectors, quaternions and affine maps in double precision, for everything but the kernels.
#pragma once

#include <orrery/detail/plain.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>

namespace orrery::detail {

// Finiteness is read from the bits: under a host's -ffast-math the linker may pick a copy of
// std::isfinite that always says yes.
inline bool finite(float x) {
    return (std::bit_cast<std::uint32_t>(x) & 0x7F800000U) != 0x7F800000U;
}
inline bool finite(double x) { return (std::bit_cast<std::uint64_t>(x) >> 52 & 0x7FFU) != 0x7FFU; }

template <class Real>
bool finite(const Vector<Real>& v) {
    return finite(v.x) && finite(v.y) && finite(v.z);
}

template <class Real>
bool finite(const Quaternion<Real>& q) {
    return finite(q.x) && finite(q.y) && finite(q.z) && finite(q.w);
}

/// For types made of numbers alone, with no padding.
template <class T>
bool same_bits(const T& a, const T& b) {
    return std::memcmp(static_cast<const void*>(&a), static_cast<const void*>(&b), sizeof(T)) == 0;
}

inline Double3 widen(const Float3& v) { return {v.x, v.y, v.z}; }
inline DoubleQuat widen(const Quat& q) { return {q.x, q.y, q.z, q.w}; }
inline Float3 narrow(const Double3& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
inline Quat narrow(const DoubleQuat& q) {
    return {static_cast<float>(q.x), static_cast<float>(q.y), static_cast<float>(q.z),
            static_cast<float>(q.w)};
}

inline Double3 operator+(const Double3& a, const Double3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
inline Double3 operator-(const Double3& a, const Double3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
inline Double3 operator*(const Double3& v, double k) { return {v.x * k, v.y * k, v.z * k}; }
inline Double3 times(const Double3& a, const Double3& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}
inline double dot(const Double3& a, const Double3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double length(const Double3& v) { return std::sqrt(dot(v, v)); }
inline double largest(const Double3& v) {
    return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}
inline Double3 cross(const Double3& a, const Double3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Zero stays zero.
inline Double3 normalized(const Double3& v) {
    const double size = length(v);
    return size == 0 ? v : Double3{v.x / size, v.y / size, v.z / size};
}

/// -1 for a negative component, and otherwise 1.
inline Double3 signs(const Float3& v) {
    return {v.x < 0 ? -1.0 : 1.0, v.y < 0 ? -1.0 : 1.0, v.z < 0 ? -1.0 : 1.0};
}

inline DoubleQuat operator+(const DoubleQuat& a, const DoubleQuat& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
inline DoubleQuat operator-(const DoubleQuat& a, const DoubleQuat& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}
inline DoubleQuat operator*(const DoubleQuat& q, double k) {
    return {q.x * k, q.y * k, q.z * k, q.w * k};
}
inline double dot(const DoubleQuat& a, const DoubleQuat& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
inline double length(const DoubleQuat& q) { return std::sqrt(dot(q, q)); }
inline DoubleQuat inverse(const DoubleQuat& q) { return {-q.x, -q.y, -q.z, q.w}; }

inline DoubleQuat operator*(const DoubleQuat& a, const DoubleQuat& b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
            a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/// Up to this excess of its squared length over 1, a series normalises a quaternion as exactly as a
/// root and a division would. Every stored rotation is that close.
inline constexpr double most_excess = 4e-6;

/// Zero becomes identity.
inline DoubleQuat normalized(const DoubleQuat& q) {
    const double squares = dot(q, q), excess = squares - 1;
    if (std::abs(excess) < most_excess) {
        return q * (1 - excess * (0.5 - 0.375 * excess));
    }
    return squares == 0 ? DoubleQuat{} : q * (1 / std::sqrt(squares));
}

/// Unit quaternions that are nearer than this are one rotation, after a trip through double
/// precision.
inline constexpr double rotation_noise = 1e-14;

/// Exporters leave parts such as 1e-20 in rotations. They mean nothing, and their squares are
/// denormal, which is many times slower on some processors.
inline DoubleQuat without_noise(const DoubleQuat& q, double least) {
    const auto clean = [least](double part) { return std::abs(part) < least ? 0 : part; };
    return {clean(q.x), clean(q.y), clean(q.z), clean(q.w)};
}
inline DoubleQuat without_noise(const DoubleQuat& q) { return without_noise(q, 1e-9 * length(q)); }
inline Quat without_noise(const Quat& q) { return narrow(without_noise(widen(q))); }

/// The rotation D * q * D, where D mirrors the axes whose sign is -1.
inline DoubleQuat reflect(const DoubleQuat& q, const Double3& sign) {
    const Double3 axis = times({q.x, q.y, q.z}, sign) * (sign.x * sign.y * sign.z);
    return {axis.x, axis.y, axis.z, q.w};
}

/// A 3x3 matrix, by columns.
struct Basis {
    std::array<Double3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
};

inline Double3 operator*(const Basis& m, const Double3& v) {
    return m.axes[0] * v.x + m.axes[1] * v.y + m.axes[2] * v.z;
}
inline Basis operator*(const Basis& a, const Basis& b) {
    return {{a * b.axes[0], a * b.axes[1], a * b.axes[2]}};
}
inline Basis scaled(const Basis& m, const Double3& k) {
    return {{m.axes[0] * k.x, m.axes[1] * k.y, m.axes[2] * k.z}};
}
inline double determinant(const Basis& m) { return dot(m.axes[0], cross(m.axes[1], m.axes[2])); }
inline bool finite(const Basis& m) {
    return finite(m.axes[0]) && finite(m.axes[1]) && finite(m.axes[2]);
}

inline Basis transposed(const Basis& m) {
    const auto& [x, y, z] = m.axes;
    return {{{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}}};
}

/// The inverse transpose times the determinant, which exists for every matrix.
inline Basis cofactors(const Basis& m) {
    const auto& [x, y, z] = m.axes;
    return {{cross(y, z), cross(z, x), cross(x, y)}};
}

/// Whether the axes are so far from lying in a plane that no rounding of floats could hide one.
inline bool is_solid(const Basis& m) {
    const auto& [x, y, z] = m.axes;
    const double volume = determinant(m);
    return volume * volume > 1e-4 * (dot(x, x) * dot(y, y) * dot(z, z));
}

/// Empty where the axes lie in a plane, however long they are, or their volume is past a double's
/// range.
inline std::optional<Basis> inverse(const Basis& m) {
    constexpr double flat = 1e-13;
    const double volume = determinant(m);
    if (!is_solid(m) &&
        !(std::isnormal(volume) &&
          std::abs(volume) > flat * length(m.axes[0]) * length(m.axes[1]) * length(m.axes[2]))) {
        return std::nullopt;
    }
    return scaled(transposed(cofactors(m)), {1 / volume, 1 / volume, 1 / volume});
}

inline Basis to_basis(const DoubleQuat& q) {
    const double x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    const double xx = q.x * x2, yy = q.y * y2, zz = q.z * z2;
    const double xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    const double wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    return {{{{1 - (yy + zz), xy + wz, xz - wy},
              {xy - wz, 1 - (xx + zz), yz + wx},
              {xz + wy, yz - wx, 1 - (xx + yy)}}}};
}

struct Affine {
    Basis basis{};
    Double3 position{};
};

inline Double3 operator*(const Affine& a, const Double3& point) {
    return a.basis * point + a.position;
}
inline Affine operator*(const Affine& a, const Affine& b) {
    return {a.basis * b.basis, a * b.position};
}

/// `a` in the space that lies at `position` and whose basis has the inverse `undo`. Positions are
/// subtracted first, so that two distant places near each other lose nothing.
inline Affine seen_from(const Double3& position, const Basis& undo, const Affine& a) {
    return {undo * a.basis, undo * (a.position - position)};
}

inline Affine widen(const Matrix4& m) {
    const auto column = [&](int i) {
        return Double3{m.columns[i][0], m.columns[i][1], m.columns[i][2]};
    };
    return {{{column(0), column(1), column(2)}}, column(3)};
}

inline Matrix4 narrow(const Affine& a) {
    const Float3 x = narrow(a.basis.axes[0]), y = narrow(a.basis.axes[1]),
                 z = narrow(a.basis.axes[2]);
    const Float3 p = narrow(a.position);
    return {{{x.x, x.y, x.z, 0}, {y.x, y.y, y.z, 0}, {z.x, z.y, z.z, 0}, {p.x, p.y, p.z, 1}}};
}

}  // namespace orrery::detail
