#include "baselines/orbit_baselines.hpp"

#include "baselines/dispatch.hpp"
#include "baselines/frustum.hpp"
#include "peers/plain_tree.hpp"

namespace demo {
namespace {

namespace tuned = bench::tuned;

tuned::Vec4 circled(const Circling& motion, float cosine, float sine) {
    const auto& [a, b, rate, phase] = motion;
    return tuned::Vec4(a[0], a[1], a[2], a[3]) * cosine +
           tuned::Vec4(b[0], b[1], b[2], b[3]) * sine;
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

class PlainOrbits final : public Contender {
public:
    explicit PlainOrbits(const OrbitInput& input)
        : input_(input),
          tree_(input.parents),
          nodes_(input.nodes.begin(), input.nodes.end()),
          visible_(std::count_if(input.nodes.begin(), input.nodes.end(),
                                 [](const OrbitNode& node) { return node.is_body(); })),
          worlds_(visible_.size()) {}

    void start(std::size_t /*threads*/) override { frame_ = 0; }

    void run_frame() override {
        BodyWriter writer{Frustum(input_.view_projection), worlds_.data(), visible_.data()};
        run_tuned([&] { writer = sweep(input_.time_of(++frame_), writer); });
        count_ = static_cast<std::size_t>(writer.visible - visible_.data());
    }

    FrameOutput output() const override {
        return {std::span(visible_).first(count_), std::span(worlds_).first(count_)};
    }

private:
    // The writer is a copy, since a SIMD store might alias the caller's.
    BodyWriter sweep(float time, BodyWriter writer) {
        const std::span<const OrbitNode> nodes = nodes_;
        for (std::size_t first = 0; first < nodes.size(); first += tuned::Sines::run) {
            const std::size_t end = std::min(first + tuned::Sines::run, nodes.size());
            const tuned::Sines angles(first, end, [&](std::size_t node) {
                return nodes[node].motion.phase + nodes[node].motion.rate * time;
            });
            tree_.sweep(
                first, end,
                [&](std::size_t node) {
                    return moved_local(nodes[node],
                                       circled(nodes[node].motion, angles.cosines[node - first],
                                               angles.sines[node - first]));
                },
                [&](std::size_t node, const tuned::Mat4& world) {
                    writer.write(nodes[node], world);
                });
        }
        return writer;
    }

    const OrbitInput& input_;
    tuned::PlainTree tree_;
    bench::HugeVector<OrbitNode> nodes_;
    std::vector<std::uint32_t> visible_;
    bench::HugeVector<bench::Rows> worlds_;
    std::size_t count_ = 0, frame_ = 0;
};

}  // namespace

std::unique_ptr<Contender> make_orbit_baseline(const OrbitInput& input) {
    return std::make_unique<PlainOrbits>(input);
}

}  // namespace demo
