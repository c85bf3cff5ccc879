#pragma once

#include "framework/block_scene.hpp"

#include <orrery/orbits.hpp>

#include <optional>

namespace demo {

/// The sun, the earth and the moon in metres, with an astronaut waving on the moon.
///
/// The four pivots from the earth's orbit to the landing site are precise, and the origin goes with
/// the camera. With precision off, the origin is put at the moon's centre, which is the best that
/// floats allow. Even so, the positions that a float can hold on the moon's surface are about 10 cm
/// apart.
class TrueScale final : public BlockScene {
public:
    static constexpr double earth_distance = 1.496e11;
    static constexpr double moon_distance = 3.844e8;
    static constexpr double moon_radius = 1.7374e6;

    explicit TrueScale(const Settings& settings);

    void draw(Canvas& canvas) override;
    void controls() override;
    void release(orrery::Node node) override;
    void follow(orrery::Node node) override;
    glm::dvec3 position_of(orrery::Node node) const override;

    void set_precise(bool precise);

    /// How far the hand is drawn from where it belongs beside the landing site, in metres. Empty
    /// from too far away to see it: floats are exact only near the origin, which is at the camera.
    std::optional<float> hand_error() const;

    orrery::Node site() const { return site_; }
    orrery::Node hand() const { return hand_; }

private:
    struct Driven {
        orrery::Node node;
        orrery::Motion motion;
    };

    void play(double seconds, const Input& input) override;
    void after_camera() override;

    orrery::Node add_body(orrery::Node parent, const char* name, double radius);
    void add_astronaut();
    void add_camp(std::uint32_t seed);

    orrery::Orbits orbits_;
    std::vector<Driven> driven_;
    orrery::Node sun_;
    orrery::Node earth_;
    orrery::Node moon_;
    orrery::Node site_;
    orrery::Node chest_;
    orrery::Node elbow_;
    orrery::Node hand_;
    glm::dvec3 site_position_{0};  ///< In the last frame.
    bool precise_ = true;
    bool waving_ = true;
    bool flown_ = false;
};

}  // namespace demo
