#pragma once

#include "characters/character.hpp"
#include "peers/crowd.hpp"

#include <orrery/animation.hpp>

#include <span>
#include <vector>

namespace bench {

enum class InstanceKind : std::uint8_t { ordinary, compact };

/// Instances of a `Rig`, after their first update. This is Orrery as a `Crowd`.
class RigCrowd final : public Crowd {
public:
    /// `character` must outlive the crowd. The rig uses the allocator of `options` too.
    RigCrowd(const Character& character, std::span<const Local> anchors, InstanceKind kind,
             const orrery::Options& options);

    void play(std::size_t character, const Cue& cue, double fade_seconds) override;
    void blend(std::size_t character, const Cue& first, const Cue& second, float share) override;
    void animate(double seconds, std::span<Rows> palettes) override;

    orrery::Layer layer(const Cue& cue, float weight) const;

    orrery::Hierarchy scene;
    orrery::Rig rig;
    std::vector<orrery::Instance> instances;
    std::vector<orrery::Node> anchor_nodes;

private:
    const Character& character_;
};

}  // namespace bench
