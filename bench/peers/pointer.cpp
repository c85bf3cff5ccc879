#include "peers/peer.hpp"
#include "peers/tuned_glm.hpp"

namespace bench {
namespace {

struct HeapNode {
    tuned::Vec3 translation;
    tuned::Quat rotation;
    tuned::Vec3 scale;
    tuned::Mat4 world{1};
    std::vector<HeapNode*> children{};

    // NOLINTNEXTLINE(misc-no-recursion): recursion is what this peer stands for.
    void update(const tuned::Mat4& parent) {
        place(parent);
        for (HeapNode* child : children) {
            child->update(world);
        }
    }

    [[gnu::flatten]] void place(const tuned::Mat4& parent) {
        world = parent * tuned::local_matrix(translation, rotation, scale);
    }
};

class Pointer final : public Peer {
public:
    explicit Pointer(const Tree& tree) {
        for (std::size_t node = 0; node < tree.size(); ++node) {
            nodes_.push_back(std::make_unique<HeapNode>(
                HeapNode{tuned::from(tree.translations[node]), tuned::from(tree.rotations[node]),
                         tuned::from(tree.scales[node])}));
            auto& siblings = tree.depths[node] == 0 ? roots_ : nodes_[tree.parents[node]]->children;
            siblings.push_back(nodes_.back().get());
        }
    }

    void set_root_translations(const std::vector<Vector>& translations) override {
        for (std::size_t root = 0; root < roots_.size(); ++root) {
            roots_[root]->translation = tuned::from(translations[root]);
        }
    }

    void set_rotations(const std::vector<Rotation>& rotations) override {
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            nodes_[node]->rotation = tuned::from(rotations[node]);
        }
    }

    void update() override {
        const tuned::Mat4 identity(1);
        for (HeapNode* root : roots_) {
            root->update(identity);
        }
    }

    std::optional<Matrix> world(std::uint32_t node) const override {
        return tuned::plain(nodes_[node]->world);
    }

private:
    std::vector<std::unique_ptr<HeapNode>> nodes_;
    std::vector<HeapNode*> roots_;
};

}  // namespace

std::unique_ptr<Peer> make_pointer(const Tree& tree) { return std::make_unique<Pointer>(tree); }

}  // namespace bench
