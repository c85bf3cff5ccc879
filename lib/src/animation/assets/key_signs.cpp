#include "animation/assets/key_signs.hpp"

#include "animation/assets/track_values.hpp"
#include "maths/algebra.hpp"

#include <map>

namespace orrery::detail {

KeySigns::KeySigns(std::span<const Track* const> tracks, JointSet moving) {
    std::map<float, JointSet> changes;
    for (const Track* track : tracks) {
        const JointSet joint = JointSet{1} << track->joint % page_joints;
        if (track->property != Property::rotation || (moving & joint) == 0) {
            continue;
        }
        const auto key = [&](std::size_t number) {
            return to_float4(
                narrow(normalized(wide_value(*track, position_of_key(*track, number)))));
        };
        Float4 before = key(0);
        bool negated = false;
        for (std::size_t number = 1; number < track->times.size(); ++number) {
            const Float4 after = key(number);
            // A spline goes to each key with the sign that it has.
            if (track->interpolation != Interpolation::cubic_spline && opposed(before, after)) {
                changes[track->times[number]] ^= joint;
                negated = !negated;
            }
            before = after;
        }
        per_lap_ |= opposed(key(0), before) != negated ? joint : 0;
    }
    if (!changes.empty()) {
        negated_.push_back(0);
    }
    for (const auto& [time, joints] : changes) {
        times_.push_back(time);
        negated_.push_back(negated_.back() ^ joints);
    }
}

}  // namespace orrery::detail
