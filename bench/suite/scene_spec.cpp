#include "suite/scene_spec.hpp"

#include "shapes/random.hpp"

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

namespace shapes = orrery::shapes;

// The greatest b for which 1 + b + b * b is within `nodes`.
std::size_t branches_within(std::size_t nodes) {
    return static_cast<std::size_t>((std::sqrt(static_cast<double>(4 * nodes - 3)) - 1) / 2);
}

std::size_t nodes_per_link(SceneSpec::Kind kind) {
    return kind == SceneSpec::Kind::ragdolls ? 2 : 1;
}

shapes::Shape ragdolls(std::size_t nodes, std::size_t links) {
    shapes::Shape shape = shapes::chains(nodes / (2 * links), 2 * links);
    for (std::size_t link = 0; link < nodes; link += 2) {
        if (shape.parents[link] != orrery::no_parent) {
            --shape.parents[link];
        }
    }
    return shape;
}

Vector plain_vector(const glm::vec3& v) { return {v.x, v.y, v.z}; }

Rotation plain_rotation(const glm::quat& q) { return {q.x, q.y, q.z, q.w}; }

}  // namespace

SceneSpec::SceneSpec(Kind kind, std::size_t nodes, std::size_t length)
    : kind_(kind), nodes_(nodes), length_(std::min(length, nodes / nodes_per_link(kind))) {
    nodes_ -= nodes % (length_ * nodes_per_link(kind));
    if (kind == Kind::wide) {
        const std::size_t branches = branches_within(nodes);
        nodes_ = 1 + branches + branches * branches;
    }
}

std::string SceneSpec::name() const { return shape_name() + '/' + std::to_string(nodes_); }

Label SceneSpec::label(const std::string& work, const std::string& who, std::size_t threads) const {
    return {work, shape_name(), nodes_, who, threads};
}

const shapes::Shape& SceneSpec::shape(GroupCache& cache) const {
    return cache.get("shape " + name(), [&] {
        auto made = std::make_shared<shapes::Shape>(generate());
        for (const std::uint32_t parent : made->parents) {
            if (parent != orrery::no_parent) {
                made->locals[parent].scale = glm::vec3(made->locals[parent].scale.x);
            }
        }
        return made;
    });
}

const Tree& SceneSpec::tree(GroupCache& cache) const {
    return cache.get("tree " + name(), [&] {
        const shapes::Shape& source = shape(cache);
        auto made = std::make_shared<Tree>();
        made->parents = source.parents;
        made->depths = shapes::depths(source);
        made->roots = shapes::roots(source);
        made->levels = *std::max_element(made->depths.begin(), made->depths.end()) + 1;
        made->translations.reserve(nodes_);
        made->rotations.reserve(nodes_);
        made->scales.reserve(nodes_);
        for (const orrery::Transform& local : source.locals) {
            made->translations.push_back(plain_vector(local.translation));
            made->rotations.push_back(plain_rotation(local.rotation));
            made->scales.push_back(plain_vector(local.scale));
        }
        return made;
    });
}

const std::vector<Rotation>& SceneSpec::other_pose(GroupCache& cache) const {
    return cache.get("pose " + name(), [&] {
        auto made = std::make_shared<std::vector<Rotation>>(nodes_);
        shapes::Random random(shapes::default_seed + 1);
        std::generate(made->begin(), made->end(),
                      [&] { return plain_rotation(random.rotation()); });
        return made;
    });
}

std::string SceneSpec::shape_name() const {
    switch (kind_) {
        case Kind::crowd: return "crowd";
        case Kind::orbits: return "orbits";
        case Kind::random: return "random";
        case Kind::wide: return "wide";
        case Kind::chains: return "chains:" + std::to_string(length_);
        case Kind::ragdolls: return "ragdolls:" + std::to_string(length_);
        case Kind::siblings: break;
    }
    return "siblings";
}

shapes::Shape SceneSpec::generate() const {
    switch (kind_) {
        case Kind::crowd: return shapes::crowd(nodes_);
        case Kind::orbits: return shapes::orbits(nodes_);
        case Kind::random: return shapes::random(nodes_);
        case Kind::wide: return shapes::wide(branches_within(nodes_));
        case Kind::chains: return shapes::chains(nodes_ / length_, length_);
        case Kind::ragdolls: return ragdolls(nodes_, length_);
        case Kind::siblings: break;
    }
    shapes::Shape family = shapes::chains(nodes_, 1);
    std::fill(family.parents.begin() + 1, family.parents.end(), 0);
    return family;
}

}  // namespace bench
