#include "shapes/shapes.hpp"

#include "shapes/random.hpp"

#include <utility>

namespace orrery::shapes {
namespace {

using Parents = std::vector<std::uint32_t>;

// Appends `length` nodes, each under the one before, and returns the last.
std::uint32_t add_chain(Parents& parents, std::uint32_t parent, std::size_t length) {
    for (std::size_t link = 0; link < length; ++link) {
        parents.push_back(parent);
        parent = static_cast<std::uint32_t>(parents.size() - 1);
    }
    return parent;
}

void add_humanoid(Parents& parents) {
    const std::uint32_t hips = add_chain(parents, no_parent, 1);
    const std::uint32_t chest = add_chain(parents, hips, 3);
    add_chain(parents, chest, 2);  // Neck and head.
    for (int arm = 0; arm < 2; ++arm) {
        const std::uint32_t hand = add_chain(parents, chest, 4);
        for (int finger = 0; finger < 5; ++finger) {
            add_chain(parents, hand, 4);
        }
    }
    for (int leg = 0; leg < 2; ++leg) {
        add_chain(parents, hips, 5);
    }
}

// Appends a pivot and its body, and returns the pivot.
std::uint32_t add_orbiter(Parents& parents, std::uint32_t parent) {
    const std::uint32_t pivot = add_chain(parents, parent, 1);
    add_chain(parents, pivot, 1);
    return pivot;
}

void add_star_system(Parents& parents, std::uint32_t galaxy) {
    const std::uint32_t star = add_orbiter(parents, galaxy);
    for (int planets = 0; planets < 8; ++planets) {
        const std::uint32_t planet = add_orbiter(parents, star);
        for (int moons = 0; moons < 3; ++moons) {
            add_orbiter(parents, planet);
        }
    }
}

// The first `nodes` of `parents`, with random locals.
Shape with_locals(Parents parents, std::size_t nodes, Random values) {
    Shape shape{std::move(parents), std::vector<Transform>(nodes)};
    shape.parents.resize(nodes);
    for (Transform& local : shape.locals) {
        local = values.transform();
    }
    return shape;
}

}  // namespace

Shape crowd(std::size_t nodes, std::uint64_t seed) {
    Parents parents;
    while (parents.size() < nodes) {
        add_humanoid(parents);
    }
    return with_locals(std::move(parents), nodes, Random(seed));
}

Shape orbits(std::size_t nodes, std::uint64_t seed) {
    Parents parents{no_parent};
    while (parents.size() < nodes) {
        add_star_system(parents, 0);
    }
    return with_locals(std::move(parents), nodes, Random(seed));
}

Shape random(std::size_t nodes, std::uint64_t seed) {
    Random values(seed);
    Parents parents{no_parent};
    while (parents.size() < nodes) {
        parents.push_back(values.below(parents.size()));
    }
    return with_locals(std::move(parents), nodes, values);
}

Shape wide(std::size_t branches, std::uint64_t seed) {
    Parents parents{no_parent};
    for (std::size_t branch = 0; branch < branches; ++branch) {
        const std::uint32_t child = add_chain(parents, 0, 1);
        parents.insert(parents.end(), branches, child);
    }
    const std::size_t nodes = parents.size();
    return with_locals(std::move(parents), nodes, Random(seed));
}

Shape chains(std::size_t count, std::size_t length, std::uint64_t seed) {
    Parents parents;
    for (std::size_t chain = 0; chain < count; ++chain) {
        add_chain(parents, no_parent, length);
    }
    return with_locals(std::move(parents), count * length, Random(seed));
}

Shape crowd_with_ropes(std::size_t nodes, std::uint64_t seed) {
    Shape shape;
    while (shape.size() < nodes) {
        append(shape, crowd(50 * humanoid_joints, ++seed));
        append(shape, chains(1, 40, seed));
    }
    shape.parents.resize(nodes);
    shape.locals.resize(nodes);
    return shape;
}

void append(Shape& shape, const Shape& more, std::uint32_t parent) {
    const auto first = static_cast<std::uint32_t>(shape.size());
    for (const std::uint32_t above : more.parents) {
        shape.parents.push_back(above == no_parent ? parent : first + above);
    }
    shape.locals.insert(shape.locals.end(), more.locals.begin(), more.locals.end());
}

std::vector<std::uint32_t> depths(const Shape& shape) {
    std::vector<std::uint32_t> result(shape.size());
    for (std::size_t node = 0; node < shape.size(); ++node) {
        const std::uint32_t parent = shape.parents[node];
        result[node] = parent == no_parent ? 0 : result[parent] + 1;
    }
    return result;
}

std::vector<std::uint32_t> roots(const Shape& shape) {
    std::vector<std::uint32_t> result;
    for (std::uint32_t node = 0; node < shape.size(); ++node) {
        if (shape.parents[node] == no_parent) {
            result.push_back(node);
        }
    }
    return result;
}

std::vector<std::uint32_t> leaves(const Shape& shape) {
    std::vector<bool> has_children(shape.size());
    for (const std::uint32_t parent : shape.parents) {
        if (parent != no_parent) {
            has_children[parent] = true;
        }
    }
    std::vector<std::uint32_t> result;
    for (std::uint32_t node = 0; node < shape.size(); ++node) {
        if (!has_children[node]) {
            result.push_back(node);
        }
    }
    return result;
}

}  // namespace orrery::shapes
