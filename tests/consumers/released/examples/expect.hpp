// How the examples check their results: a wrong one ends the program with a failure.
#pragma once

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <cstdio>
#include <cstdlib>

inline void expect(bool holds, const char* claim) {
    if (!holds) {
        std::fprintf(stderr, "It is not true that %s.\n", claim);
        std::exit(EXIT_FAILURE);
    }
}

inline void expect_at(const char* what, const glm::dvec3& place, const glm::dvec3& expected,
                      double tolerance = 1e-4) {
    if (!(glm::distance(place, expected) <= tolerance)) {
        std::fprintf(stderr, "%s is at (%.12g, %.12g, %.12g), not (%.12g, %.12g, %.12g).\n", what,
                     place.x, place.y, place.z, expected.x, expected.y, expected.z);
        std::exit(EXIT_FAILURE);
    }
}
