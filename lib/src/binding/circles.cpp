#include "binding/circles.hpp"

#include "hierarchy/locals/sources.hpp"
#include "maths/trigonometry.hpp"

#include <cassert>

namespace orrery::detail {
namespace {

struct CirclesAt {
    const CircleBlocks& circles;
    Channel channel;
    double time;

    bool precise() const { return channel > Channel::scale; }
};

/// Few enough that the points stay in the nearest cache until they are stored.
constexpr std::size_t circles_in_run = 16 * block_size;

/// Without SIMD and with every check, for precise motions and for values that may overflow.
void write_circles_checked(const CirclesAt& at, std::size_t first, std::size_t count,
                           RangeWriter& range) {
    DoubleQuat wide[block_size];
    Quat narrowed[block_size];
    for (const std::size_t end = first + count; first < end; first += block_size) {
        const std::size_t run = std::min<std::size_t>(block_size, end - first);
        for (std::size_t i = 0; i < run; ++i) {
            const Circle circle = at.circles[first + i];
            const auto [sine, cosine] = sine_cosine(circle.phase + circle.rate * at.time);
            wide[i] = std::bit_cast<DoubleQuat>(circle.first) * cosine +
                      std::bit_cast<DoubleQuat>(circle.second) * sine;
            narrowed[i] = narrow(wide[i]);
        }
        write(range, first,
              at.precise() ? Values{at.channel, wide, run, sizeof wide[0]}
                           : Values{at.channel, narrowed, run, sizeof narrowed[0]});
    }
}

void write_circles(const void* context, std::size_t first, std::size_t count,
                   RangeWriter& range) noexcept {
    assert(first % block_size == 0);
    const auto& at = *static_cast<const CirclesAt*>(context);
    Quat points[circles_in_run];
    for (const std::size_t end = first + count; first < end; first += circles_in_run) {
        const std::size_t run = std::min(circles_in_run, end - first);
        const std::size_t blocks = (run + block_size - 1) / block_size;
        if (!at.precise() && range.scene.host.kernels.evaluate_circles(
                                 at.circles, first / block_size, blocks, at.time, points)) {
            write_storable(range, first, {at.channel, points, run, sizeof points[0]});
        } else {
            write_circles_checked(at, first, run, range);
        }
    }
}

}  // namespace

Status apply_circles(Scene& scene, std::span<const Node> nodes, const CircleBlocks& circles,
                     Channel channel, double time, const char* call) noexcept {
    assert(nodes.size() <= circles.blocks * block_size);
    const CirclesAt at{circles, channel, time};
    return apply_distinct(scene, {nodes, block_size, write_circles, &at}, call);
}

}  // namespace orrery::detail
