#pragma once

#include "peers/tuned_glm.hpp"

#include <algorithm>
#include <cmath>

namespace demo {

/// The baselines' culling: the four sides of a view in one SIMD step, and its near plane.
class Frustum {
public:
    Frustum() = default;

    /// `view_projection` is as `View::cull_view` makes it: reversed depth, and no far plane.
    explicit Frustum(const bench::Matrix& view_projection) {
        const Mat4 rows = tuned_glm::transpose(bench::tuned::from(view_projection));
        sides_ = tuned_glm::transpose(Mat4(unit(rows[3] + rows[0]), unit(rows[3] - rows[0]),
                                           unit(rows[3] + rows[1]), unit(rows[3] - rows[1])));
        front_ = unit(rows[3] - rows[2]);
    }

    /// `centre.w` is 1. The radius is squared, to save the caller a square root.
    bool sees(const bench::tuned::Vec4& centre, float radius_squared) const {
        const Vec4 inside = sides_ * centre;
        const float least = std::min(std::min(std::min(inside.x, inside.y), inside.z),
                                     std::min(inside.w, tuned_glm::dot(front_, centre)));
        return least >= 0 || least * least <= radius_squared;
    }

private:
    using Mat4 = bench::tuned::Mat4;
    using Vec4 = bench::tuned::Vec4;

    static Vec4 unit(const Vec4& plane) {
        return plane * (1 / std::hypot(plane.x, plane.y, plane.z));
    }

    Mat4 sides_{0};
    Vec4 front_{0};
};

}  // namespace demo
