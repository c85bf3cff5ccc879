#include "suite/peer_driver.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

namespace bench {
namespace {

glm::dmat4 exact_local(const Vector& t, const Rotation& r, const Vector& s) {
    const glm::dmat4 identity(1);
    return glm::translate(identity, glm::dvec3(t.x, t.y, t.z)) *
           glm::mat4_cast(glm::dquat(r.w, r.x, r.y, r.z)) *
           glm::scale(identity, glm::dvec3(s.x, s.y, s.z));
}

double largest_entry(const glm::dmat4& matrix) {
    double largest = 0;
    for (int entry = 0; entry < 16; ++entry) {
        largest = std::max(largest, std::abs(matrix[entry / 4][entry % 4]));
    }
    return largest;
}

}  // namespace

PeerDriver::PeerDriver(const Tree& tree, std::unique_ptr<Peer> peer)
    : tree_(tree), peer_(std::move(peer)), pose_(&tree.rotations) {
    for (const std::uint32_t root : tree.roots) {
        const Vector& home = tree.translations[root];
        root_places_[0].push_back(home);
        root_places_[1].push_back({home.x + 1, home.y + 2, home.z + 3});
    }
}

void PeerDriver::move_roots() {
    place_ = 1 - place_;
    peer_->set_root_translations(root_places_[place_]);
    peer_->update();
}

void PeerDriver::rotate_all(const std::vector<Rotation>& other_pose) {
    pose_ = pose_ == &other_pose ? &tree_.rotations : &other_pose;
    peer_->set_rotations(*pose_);
    peer_->update();
}

void PeerDriver::check() const {
    // A sample costs O(depth). The step is odd so that it meets all 64 joints of a character.
    const std::size_t samples = std::clamp<std::size_t>(50'000 / tree_.levels, 8, 2048);
    const std::size_t step = (tree_.size() / samples) | 1U;
    for (std::size_t back = 0; back < tree_.size(); back += step) {
        const auto node = static_cast<std::uint32_t>(tree_.size() - 1 - back);
        if (const std::optional<Matrix> world = peer_->world(node)) {
            check(node, *world);
        }
    }
}

void PeerDriver::check(std::uint32_t node, const Matrix& world) const {
    std::vector<std::uint32_t> chain{node};
    while (tree_.depths[chain.back()] != 0) {
        chain.push_back(tree_.parents[chain.back()]);
    }
    std::reverse(chain.begin(), chain.end());
    const auto root =
        std::lower_bound(tree_.roots.begin(), tree_.roots.end(), chain[0]) - tree_.roots.begin();

    glm::dmat4 expected(1);
    double tolerance = 0;
    for (const std::uint32_t link : chain) {
        const Vector& translation =
            link == chain[0] ? root_places_[place_][root] : tree_.translations[link];
        expected *= exact_local(translation, (*pose_)[link], tree_.scales[link]);
        tolerance += 1e-6 * largest_entry(expected);
    }

    for (int entry = 0; entry < 16; ++entry) {
        const double wanted = expected[entry / 4][entry % 4];
        if (!(std::abs(world[entry] - wanted) <= tolerance)) {
            throw std::runtime_error("entry " + std::to_string(entry) + " of the world of node " +
                                     std::to_string(node) + " is " + std::to_string(world[entry]) +
                                     ", and not " + std::to_string(wanted));
        }
    }
}

}  // namespace bench
