#include "peers/peer.hpp"

#include <OgreLogManager.h>
#include <OgreRoot.h>
#include <OgreSceneManager.h>
#include <OgreSceneNode.h>

namespace bench {
namespace {

// OGRE-Next with its NULL render system, and a log that goes nowhere.
class OgreEngine {
public:
    OgreEngine() {
        log_.createLog("", true, false, true);
        root_ = std::make_unique<Ogre::Root>("", "", "");
        root_->loadPlugin(ORRERY_BENCH_OGRE_PLUGIN, false, nullptr);
        root_->setRenderSystem(root_->getAvailableRenderers().front());
        root_->initialise(true);
    }

    // There can be only one at a time.
    static std::shared_ptr<OgreEngine> shared() {
        static std::weak_ptr<OgreEngine> running;
        std::shared_ptr<OgreEngine> engine = running.lock();
        if (!engine) {
            running = engine = std::make_shared<OgreEngine>();
        }
        return engine;
    }

    Ogre::Root& root() { return *root_; }

private:
    Ogre::LogManager log_;
    std::unique_ptr<Ogre::Root> root_;
};

Ogre::Vector3 to_ogre(const Vector& v) { return {v.x, v.y, v.z}; }

Ogre::Quaternion to_ogre(const Rotation& q) { return {q.w, q.x, q.y, q.z}; }

class OgreScene final : public Peer {
public:
    // OGRE-Next's caller only waits for its workers, so one thread is fastest with no workers.
    OgreScene(const Tree& tree, std::size_t threads)
        : tree_(tree),
          scene_(engine_->root().createSceneManager(Ogre::ST_GENERIC, threads > 1 ? threads : 0)) {
        for (std::size_t index = 0; index < tree.size(); ++index) {
            Ogre::SceneNode* parent =
                tree.depths[index] == 0 ? scene_->getRootSceneNode() : nodes_[tree.parents[index]];
            nodes_.push_back(parent->createChildSceneNode(Ogre::SCENE_DYNAMIC,
                                                          to_ogre(tree.translations[index]),
                                                          to_ogre(tree.rotations[index])));
            nodes_.back()->setScale(to_ogre(tree.scales[index]));
        }
    }

    // Children first: destroying a parent would move its whole subtree to other levels.
    ~OgreScene() override {
        for (; !nodes_.empty(); nodes_.pop_back()) {
            scene_->destroySceneNode(nodes_.back());
        }
        engine_->root().destroySceneManager(scene_);
    }

    OgreScene(const OgreScene&) = delete;
    OgreScene& operator=(const OgreScene&) = delete;

    void set_root_translations(const std::vector<Vector>& translations) override {
        for (std::size_t root = 0; root < translations.size(); ++root) {
            nodes_[tree_.roots[root]]->setPosition(to_ogre(translations[root]));
        }
    }

    void set_rotations(const std::vector<Rotation>& rotations) override {
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            nodes_[node]->setOrientation(to_ogre(rotations[node]));
        }
    }

    void update() override {
        scene_->updateSceneGraph();
        scene_->clearFrameData();
    }

    std::optional<Matrix> world(std::uint32_t node) const override {
        const Ogre::Matrix4& rows = nodes_[node]->_getFullTransform();
        Matrix matrix;
        for (std::size_t entry = 0; entry < matrix.size(); ++entry) {
            matrix[entry] = rows[entry % 4][entry / 4];
        }
        return matrix;
    }

private:
    const Tree& tree_;
    std::shared_ptr<OgreEngine> engine_ = OgreEngine::shared();
    Ogre::SceneManager* scene_;
    std::vector<Ogre::SceneNode*> nodes_;
};

}  // namespace

std::unique_ptr<Peer> make_ogre(const Tree& tree, std::size_t threads) {
    return std::make_unique<OgreScene>(tree, threads);
}

}  // namespace bench
