#pragma once

#include <orrery/instruction_set.hpp>

#include "animation/clip_data.hpp"
#include "animation/page.hpp"

namespace orrery::detail {

/// Exact at both ends, and where the two are equal.
inline Float3 lerp_vector(const Float3& from, const Float3& to, float weight) {
    if (weight == 1) {
        return to;
    }
    return {from.x + (to.x - from.x) * weight, from.y + (to.y - from.y) * weight,
            from.z + (to.z - from.z) * weight};
}

/// Works out what a section of a clip holds at a time. It is one thread's work space.
class Sampler {
public:
    explicit Sampler(InstructionSet set) : set_(set) {}

    /// These set the entries of the keyed joints in a `PageOf` values, and may spoil the others.
    void sample(const ClipData& clip, const Section& section, double time, Quat* out);
    static void sample(const ClipData& clip, const Section& section, double time, Float3* out);

private:
    void sample_linear(const ClipData& clip, std::span<const Bundle> bundles, double time,
                       Quat* out);

    InstructionSet set_;
    PageOf<Quat> before_{};
    PageOf<Quat> after_{};
    PageOf<float> fractions_{};
};

}  // namespace orrery::detail
