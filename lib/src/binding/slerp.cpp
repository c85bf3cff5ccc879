#include "binding/slerp.hpp"

namespace orrery::detail {

void slerp(InstructionSet set, const Quat* from, const Quat* to, Weights weights, Quat* out,
           std::size_t count) noexcept {
    kernels_for(set).slerp(from, to, weights, out, count);
}

}  // namespace orrery::detail
