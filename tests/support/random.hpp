// The seeded values that tests need beyond those of the shapes. They too are the same everywhere.
#pragma once

#include "shapes/random.hpp"

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace orrery::test {

using shapes::Random;

/// Within `reach` on each axis, and with more digits than a float holds.
inline glm::dvec3 random_precise_vector(Random& random, double reach) {
    const glm::dvec3 coarse = random.vector(-1, 1);
    const glm::dvec3 fine = random.vector(-1, 1);
    return (coarse + fine * 1e-7) * reach;
}

inline glm::dquat random_precise_rotation(Random& random) {
    const glm::dvec3 axis = random_precise_vector(random, 1);
    return glm::dquat(0.5, axis) / std::sqrt(glm::dot(axis, axis) + 0.25);
}

/// An affine matrix that no TRS holds.
inline glm::mat4 random_shear(Random& random) {
    glm::mat4 matrix = to_matrix(random.transform());
    matrix[1] += matrix[0] * random.between(0.05F, 0.3F);
    return matrix;
}

template <class T>
void shuffle(std::vector<T>& values, Random& random) {
    for (std::size_t left = values.size(); left > 1; --left) {
        std::swap(values[left - 1], values[random.below(left)]);
    }
}

}  // namespace orrery::test
