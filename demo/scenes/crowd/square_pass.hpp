#pragma once

#include "framework/canvas.hpp"
#include "scenes/crowd/draw_list.hpp"
#include "scenes/crowd/town/square_plan.hpp"
#include "scenes/crowd/town/town_mesh.hpp"

#include <cstdint>
#include <memory>
#include <vector>

namespace demo {

/// Draws the town, its ground and the people in it.
///
/// The sun stands still, so the town's shadows are a depth map that is drawn once, and that shades
/// the figures too. The figures' own shadows are the figures again, flattened on to the ground.
class SquarePass final : public Pass {
public:
    SquarePass(const SquarePlan& square, std::uint64_t seed);
    ~SquarePass() override;

    /// Sets the canvas's light, and adds this pass to it. `moving` has to last until it is drawn.
    void show(const DrawList& moving, Canvas& canvas);

    void draw(bool shadow) override;

private:
    class Painter;

    SquarePlan square_;
    std::uint64_t seed_;
    const DrawList* moving_ = nullptr;
    View view_;
    std::unique_ptr<Painter> painter_;
};

}  // namespace demo
