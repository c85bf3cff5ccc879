#include "peers/plain_skeleton.hpp"

namespace bench::tuned {

PlainSkeleton::PlainSkeleton(std::span<const std::uint32_t> parents) : worlds_(parents.size() + 1) {
    // The parent of the roots is the joint after the last.
    const auto count = static_cast<std::uint32_t>(parents.size());
    std::vector<std::vector<Link>> children(count + 1);
    for (std::uint32_t joint = 0; joint < count; ++joint) {
        const std::uint32_t parent = std::min(parents[joint], count);
        children[parent].push_back({joint, parent});
    }
    // Breadth first, so that a product seldom waits for the one before it.
    links_ = children[count];
    for (std::size_t done = 0; done < links_.size(); ++done) {
        const std::vector<Link>& next = children[links_[done].joint];
        links_.insert(links_.end(), next.begin(), next.end());
    }
}

PlainSkin::PlainSkin(std::span<const std::uint32_t> joints, std::span<const Matrix> inverse_binds)
    : joints_(joints.begin(), joints.end()) {
    for (const Matrix& bind : inverse_binds) {
        inverse_binds_.push_back(from(bind));
    }
}

}  // namespace bench::tuned
