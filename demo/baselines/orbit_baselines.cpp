#include "baselines/orbit_baselines.hpp"

#include "baselines/dispatch.hpp"
#include "baselines/frustum.hpp"
#include "peers/plain_tree.hpp"

namespace demo {
namespace {

namespace tuned = bench::tuned;

tuned::Vec4 circled(const Circling& motion, float time) {
    const auto& [a, b, rate, phase] = motion;
    const float angle = phase + rate * time;
    return tuned::Vec4(a[0], a[1], a[2], a[3]) * std::cos(angle) +
           tuned::Vec4(b[0], b[1], b[2], b[3]) * std::sin(angle);
}

tuned::Mat4 moved_local(const OrbitNode& node, const tuned::Vec4& moved) {
    const auto& [translation, rotation, scale] = node.local;
    if (node.is_body()) {
        return tuned::local_matrix(tuned::from(translation),
                                   tuned::Quat(moved.w, moved.x, moved.y, moved.z),
                                   tuned::from(scale));
    }
    return tuned::local_matrix(tuned::Vec3(moved), tuned::from(rotation), tuned::from(scale));
}

/// Culls each body and writes it out, while its world is still in registers.
struct BodyWriter {
    Frustum frustum;
    bench::Rows* worlds;
    std::uint32_t* visible;
    std::uint32_t next_body = 0;

    void write(const OrbitNode& node, const tuned::Mat4& world) {
        if (!node.is_body()) {
            return;
        }
        if (frustum.sees(world[3], node.bound * node.bound * tuned_glm::dot(world[0], world[0]))) {
            tuned::store_rows(world, *worlds++);
            *visible++ = next_body;
        }
        ++next_body;
    }
};

class OrbitBaseline : public Contender {
public:
    explicit OrbitBaseline(const OrbitInput& input)
        : input_(input),
          visible_(std::count_if(input.nodes.begin(), input.nodes.end(),
                                 [](const OrbitNode& node) { return node.is_body(); })),
          worlds_(visible_.size()) {}

    void start(std::size_t /*threads*/) final { frame_ = 0; }

    void run_frame() final {
        BodyWriter writer{Frustum(input_.view_projection), worlds_.data(), visible_.data()};
        move(input_.time_of(++frame_), writer);
        count_ = static_cast<std::size_t>(writer.visible - visible_.data());
    }

    FrameOutput output() const final {
        return {std::span(visible_).first(count_), {std::span(worlds_).first(count_)}};
    }

private:
    virtual void move(float time, BodyWriter& writer) = 0;

    const OrbitInput& input_;
    std::vector<std::uint32_t> visible_;
    bench::HugeVector<bench::Rows> worlds_;
    std::size_t count_ = 0;
    std::size_t frame_ = 0;
};

class PlainOrbits final : public OrbitBaseline {
public:
    explicit PlainOrbits(const OrbitInput& input)
        : OrbitBaseline(input),
          tree_(input.parents),
          nodes_(input.nodes.begin(), input.nodes.end()) {}

private:
    void move(float time, BodyWriter& writer) override {
        run_tuned([&] { writer = sweep(time, writer); });
    }

    // The writer is a copy, since a SIMD store might alias the caller's.
    BodyWriter sweep(float time, BodyWriter writer) {
        const std::span<const OrbitNode> nodes = nodes_;
        // The sines come in a pass of their own, so that libm's branches do not stall the products.
        std::array<tuned::Vec4, 256> moved;
        for (std::size_t first = 0; first < nodes.size(); first += moved.size()) {
            const std::size_t end = std::min(first + moved.size(), nodes.size());
            for (std::size_t node = first; node < end; ++node) {
                moved[node - first] = circled(nodes[node].motion, time);
            }
            tree_.sweep(
                first, end,
                [&](std::size_t node) { return moved_local(nodes[node], moved[node - first]); },
                [&](std::size_t node, const tuned::Mat4& world) {
                    writer.write(nodes[node], world);
                });
        }
        return writer;
    }

    tuned::PlainTree tree_;
    bench::HugeVector<OrbitNode> nodes_;
};

class TextbookOrbits final : public OrbitBaseline {
public:
    explicit TextbookOrbits(const OrbitInput& input) : OrbitBaseline(input) {
        for (std::size_t node = 0; node < input.nodes.size(); ++node) {
            objects_.push_back(std::make_unique<Object>(Object{input.nodes[node]}));
            if (node != 0) {
                objects_[input.parents[node]]->children.push_back(objects_.back().get());
            }
        }
    }

private:
    struct Object {
        OrbitNode node;
        tuned::Mat4 world{1};
        std::vector<Object*> children{};

        // NOLINTNEXTLINE(misc-no-recursion): recursion is what this baseline stands for.
        void update(const tuned::Mat4& parent, float time, BodyWriter& writer) {
            run_tuned([&] {
                world = parent * moved_local(node, circled(node.motion, time));
                writer.write(node, world);
            });
            for (Object* child : children) {
                child->update(world, time, writer);
            }
        }
    };

    void move(float time, BodyWriter& writer) override {
        objects_.front()->update(tuned::Mat4(1), time, writer);
    }

    std::vector<std::unique_ptr<Object>> objects_;
};

}  // namespace

std::unique_ptr<Contender> make_orbit_baseline(Baseline kind, const OrbitInput& input) {
    if (kind == Baseline::plain) {
        return std::make_unique<PlainOrbits>(input);
    }
    return std::make_unique<TextbookOrbits>(input);
}

}  // namespace demo
