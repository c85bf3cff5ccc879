// Comparisons that explain themselves when they fail: `CHECK(close_to(position, {1, 2, 3}))`.
#pragma once

#include "support/hash.hpp"

#include <orrery/hierarchy.hpp>

#include <cstdint>
#include <cstring>
#include <iosfwd>
#include <span>
#include <string>

namespace orrery {

std::ostream& operator<<(std::ostream& out, Node node);
std::ostream& operator<<(std::ostream& out, Error error);
std::ostream& operator<<(std::ostream& out, const Status& status);

}  // namespace orrery

namespace orrery::test {

/// True, or what is wrong.
struct Verdict {
    std::string fault{};

    explicit operator bool() const { return fault.empty(); }
};

std::ostream& operator<<(std::ostream& out, const Verdict& verdict);

/// Each element lies within `tolerance`. NaN is close to nothing.
Verdict close_to(const glm::dvec3& actual, const glm::dvec3& expected, double tolerance = 1e-5);
Verdict close_to(const glm::dmat4& actual, const glm::dmat4& expected, double tolerance = 1e-5);

/// As `close_to`, for `expected` or its negative.
Verdict same_turn(const glm::dquat& actual, const glm::dquat& expected, double tolerance = 2e-6);

/// Unlike `==`, tells 0 from -0.
Verdict same_bits(const glm::mat4& actual, const glm::mat4& expected);

bool is_finite(const glm::dmat4& matrix);

/// What `Hierarchy::validate` says.
Verdict is_sound(const Hierarchy& scene);

/// A hash of all that can be read from a hierarchy, but for its change lists.
std::uint64_t fingerprint(const Hierarchy& scene);

}  // namespace orrery::test
