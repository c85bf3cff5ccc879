#pragma once

#include "framework/scene.hpp"
#include "framework/trail.hpp"

#include <orrery/orbits.hpp>

namespace demo {

/// A sun, an earth and a moon, hung in either of two ways:
///
///     system > sun                               system > sun > earth > moon
///            > earth orbit > earth
///                          > moon orbit > moon
///
/// On the right, each body inherits its parent's scale and spin. The pivots on the left prevent
/// that.
class Solar final : public Scene {
public:
    /// Radians a second.
    static constexpr double year_rate = 0.14;
    static constexpr double month_rate = 1.4;

    explicit Solar(const Settings& settings);

    void draw(Canvas& canvas) override;
    void controls() override;
    void release(orrery::Node node) override { orbits_.remove(node); }
    void follow(orrery::Node node) override;

    /// Rebuilds the links and the locals, undoing any edits.
    void set_pivots(bool pivots);

    const orrery::Node system = set_name(hierarchy.create(), "system");
    const orrery::Node sun = set_name(hierarchy.create(), "sun");
    const orrery::Node earth_orbit = set_name(hierarchy.create(), "earth orbit");
    const orrery::Node earth = set_name(hierarchy.create(), "earth");
    const orrery::Node moon_orbit = set_name(hierarchy.create(), "moon orbit");
    const orrery::Node moon = set_name(hierarchy.create(), "moon");

private:
    void play(double seconds, const Input& input) override;
    void hang(orrery::Node node, orrery::Node parent, float scale, const orrery::Motion& motion);

    orrery::Orbits orbits_;
    Trail trail_;
    bool pivots_ = true;
};

}  // namespace demo
