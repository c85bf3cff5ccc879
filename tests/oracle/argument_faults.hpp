#pragma once

#include "support/compare.hpp"

#include <orrery/status.hpp>
#include <orrery/transform.hpp>

#include <cmath>
#include <cstdint>

namespace orrery::test {

/// What is wrong with the arguments of a call, and so which answers it may give.
class ArgumentFaults {
public:
    /// If `found`, the call must be refused. Of several faults it may name any.
    ArgumentFaults& add(bool found, Error error) {
        certain_ = certain_ || found;
        return tolerate(found, error);
    }

    /// If `found`, the call may be refused.
    ArgumentFaults& tolerate(bool found, Error error) {
        errors_ |= found ? bit(error) : 0;
        return *this;
    }

    ArgumentFaults& inspect(float number) { return add(!std::isfinite(number), Error::not_finite); }

    ArgumentFaults& inspect(const glm::dvec3& vector) {
        return add(!std::isfinite(glm::dot(vector, glm::dvec3(0))), Error::not_finite)
            .tolerate(glm::length(vector) > 3.4e38, Error::not_finite);
    }

    ArgumentFaults& inspect(const glm::dquat& rotation) {
        const double length = glm::length(rotation);
        return add(!std::isfinite(length), Error::not_finite)
            .add(length == 0, Error::zero_quaternion);
    }

    ArgumentFaults& inspect(const Transform& local) {
        return inspect(local.translation).inspect(local.rotation).inspect(local.scale);
    }

    ArgumentFaults& inspect(const glm::mat4& matrix) {
        const glm::dmat4 wide = matrix;
        const double longest =
            glm::max(glm::length(wide[0]), glm::max(glm::length(wide[1]), glm::length(wide[2])));
        return add(!is_finite(wide), Error::not_finite)
            .add(glm::length(glm::transpose(wide)[3] - glm::dvec4(0, 0, 0, 1)) > 2e-5,
                 Error::not_affine)
            .tolerate(glm::transpose(wide)[3] != glm::dvec4(0, 0, 0, 1), Error::not_affine)
            .tolerate(longest > 1e38, Error::not_finite);
    }

    bool certain() const { return certain_; }
    bool possible() const { return errors_ != 0; }
    bool allow(Error error) const {
        return error == Error::none ? !certain_ : (errors_ & bit(error)) != 0;
    }

private:
    static std::uint32_t bit(Error error) { return 1U << static_cast<unsigned>(error); }

    std::uint32_t errors_ = 0;
    bool certain_ = false;
};

}  // namespace orrery::test
