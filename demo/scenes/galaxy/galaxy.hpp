#pragma once

#include "framework/canvas.hpp"
#include "framework/random.hpp"
#include "framework/scene.hpp"
#include "scenes/galaxy/galaxy_trial.hpp"

#include <orrery/orbits.hpp>

#include <memory>
#include <vector>

namespace demo {

/// A spiral of star systems. Each body hangs on an unscaled pivot, which carries the orbit:
///
///     galaxy > system > star
///                     > planet orbit > planet
///                                    > moon orbit > moon
class Galaxy final : public Scene {
public:
    explicit Galaxy(const Settings& settings);

    void draw(Canvas& canvas) override;
    void controls() override;
    std::string name_of(orrery::Node node) const override;
    void release(orrery::Node node) override;
    void follow(orrery::Node node) override;
    std::shared_ptr<Trial> make_trial() const override;

    /// Every star, followed by its planets, each followed by its moons.
    std::span<const orrery::Node> bodies() const { return nodes_; }

private:
    enum class Kind : std::uint8_t { star, planet, moon };

    struct Body {
        Kind kind = Kind::star;
        Surface surface = Surface::star;
        Colour colour{};         ///< Its alpha is how bright it looks from afar.
        std::uint32_t star = 0;  ///< The index in `bodies_` of the star that lights it.
    };

    using Rows = std::array<glm::vec4, 3>;

    void play(double seconds, const Input& input) override;
    void lead_tour(double seconds);

    void add_system(Random& random, std::size_t total);
    orrery::Node add_body(orrery::Node parent, const Body& body, const orrery::Orbit& orbit,
                          float radius, Random& random);

    /// Fills `worlds_`, and returns the place in `bodies_` of each.
    std::span<const std::uint32_t> write_visible(const View& view);
    void draw_haze(Canvas& canvas);
    void draw_body(Canvas& canvas, std::size_t place, const Rows& rows) const;
    void draw_orbit(Canvas& canvas, orrery::Node body, float strength) const;

    std::uint32_t seed_;
    orrery::Node root_;
    orrery::Orbits orbits_;
    std::vector<orrery::Node> nodes_;
    std::vector<Body> bodies_;
    std::vector<orrery::BoundingSphere> bounds_;
    std::vector<BodyPlan> plans_;  ///< For a trial.
    std::vector<orrery::Node> visible_nodes_;
    std::vector<std::uint32_t> visible_places_;
    std::vector<Rows> worlds_;  ///< It starts with those of the visible bodies.
    std::vector<orrery::Node> tour_stops_;
    double tour_time_ = 0;
    std::shared_ptr<const Image> haze_;
    float exposure_;  ///< Lower with more stars, which would otherwise merge to white.
    bool show_haze_ = true;
    bool show_orbits_ = true;
};

}  // namespace demo
