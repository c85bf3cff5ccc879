#include "peers/peer.hpp"

#include <osg/MatrixTransform>
#include <osg/NodeVisitor>

namespace bench {
namespace {

// OpenSceneGraph keeps no worlds, so its users collect them with a visitor.
struct OsgNode final : osg::MatrixTransform {
    osg::Matrix world;
};

class WorldVisitor final : public osg::NodeVisitor {
public:
    WorldVisitor() : osg::NodeVisitor(TRAVERSE_ALL_CHILDREN) {}

    using osg::NodeVisitor::apply;

    void apply(osg::MatrixTransform& transform) override {
        osg::Matrix& world = static_cast<OsgNode&>(transform).world;
        const osg::Matrix* parent = parent_;
        world.mult(transform.getMatrix(), *parent);
        parent_ = &world;
        traverse(transform);
        parent_ = parent;
    }

private:
    osg::Matrix identity_;
    const osg::Matrix* parent_ = &identity_;
};

class OsgScene final : public Peer {
public:
    explicit OsgScene(const Tree& tree) : tree_(tree) {
        for (std::size_t node = 0; node < tree.size(); ++node) {
            osg::Group* parent = tree.depths[node] == 0 ? top_.get() : nodes_[tree.parents[node]];
            nodes_.push_back(new OsgNode);
            parent->addChild(nodes_.back());
            const Vector& place = tree.translations[node];
            set_local(node, {place.x, place.y, place.z}, tree.rotations[node]);
        }
    }

    void set_root_translations(const std::vector<Vector>& translations) override {
        for (std::size_t root = 0; root < translations.size(); ++root) {
            OsgNode& node = *nodes_[tree_.roots[root]];
            osg::Matrix local = node.getMatrix();
            local.setTrans(translations[root].x, translations[root].y, translations[root].z);
            node.setMatrix(local);
        }
    }

    void set_rotations(const std::vector<Rotation>& rotations) override {
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            set_local(node, nodes_[node]->getMatrix().getTrans(), rotations[node]);
        }
    }

    void update() override {
        WorldVisitor visitor;
        top_->accept(visitor);
    }

    // No transpose: OpenSceneGraph's row-major matrices for row vectors have glm's layout.
    std::optional<Matrix> world(std::uint32_t node) const override {
        Matrix matrix;
        for (std::size_t entry = 0; entry < matrix.size(); ++entry) {
            matrix[entry] = static_cast<float>(nodes_[node]->world.ptr()[entry]);
        }
        return matrix;
    }

private:
    void set_local(std::size_t node, const osg::Vec3d& translation, const Rotation& rotation) {
        const Vector& scale = tree_.scales[node];
        osg::Matrix local(osg::Quat(rotation.x, rotation.y, rotation.z, rotation.w));
        local.preMultScale(osg::Vec3d(scale.x, scale.y, scale.z));
        local.setTrans(translation);
        nodes_[node]->setMatrix(local);
    }

    const Tree& tree_;
    osg::ref_ptr<osg::Group> top_ = new osg::Group;  // Owns the nodes.
    std::vector<OsgNode*> nodes_;
};

}  // namespace

std::unique_ptr<Peer> make_osg(const Tree& tree) { return std::make_unique<OsgScene>(tree); }

}  // namespace bench
