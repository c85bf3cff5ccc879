#include <orrery/animation/layer.hpp>

#include "animation/assets/assets.hpp"

#include <string>

namespace orrery {

Result<JointWeights> JointWeights::create(std::span<const float> weights) noexcept {
    return detail::build_asset<JointWeights>({}, [&] {
        for (std::size_t joint = 0; joint < weights.size(); ++joint) {
            if (!(weights[joint] >= 0 && weights[joint] <= 1)) {
                detail::fail_build("joint " + std::to_string(joint) +
                                   ": its weight is not from 0 to 1");
            }
        }
        if (weights.empty()) {
            return JointWeights();
        }
        auto data = std::make_unique<detail::WeightsData>();
        data->values.assign(weights.begin(), weights.end());
        return detail::Assets::own<JointWeights>(std::move(data));
    });
}

}  // namespace orrery
