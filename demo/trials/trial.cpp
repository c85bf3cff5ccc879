#include "trials/trial.hpp"

#include "framework/widgets.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace demo {
namespace {

/// The greatest entry and the greatest difference, among axes and among translations.
class EntryGaps {
public:
    void include(const bench::Rows& one, const bench::Rows& other) {
        for (std::size_t entry = 0; entry < one.size(); ++entry) {
            const std::size_t kind = entry % 4 / 3;
            const float gap = std::abs(one[entry] - other[entry]);
            greatest_[kind] = std::max(greatest_[kind], std::abs(one[entry]));
            gaps_[kind] = std::isnan(gap) ? std::numeric_limits<float>::infinity()
                                          : std::max(gaps_[kind], gap);
        }
    }

    double share() const { return std::max(share_of(0), share_of(1)); }

private:
    double share_of(std::size_t kind) const {
        return gaps_[kind] == 0 ? 0 : gaps_[kind] / greatest_[kind];
    }

    std::array<float, 2> greatest_{};
    std::array<float, 2> gaps_{};
};

}  // namespace

Disagreement disagreement(const FrameOutput& one, const FrameOutput& other) {
    EntryGaps gaps;
    std::size_t shared = 0;
    for (std::size_t i = 0, j = 0; i < one.visible.size() && j < other.visible.size();) {
        if (one.visible[i] != other.visible[j]) {
            ++(one.visible[i] < other.visible[j] ? i : j);
            continue;
        }
        const std::size_t each = one.matrices.size() / one.visible.size();
        for (std::size_t entry = 0; entry < each; ++entry) {
            gaps.include(one.matrices[i * each + entry], other.matrices[j * each + entry]);
        }
        ++shared;
        ++i;
        ++j;
    }
    return {one.visible.size() + other.visible.size() - 2 * shared, gaps.share()};
}

orrery::CullView cull_view_of(const bench::Matrix& view_projection, std::optional<float> fraction) {
    orrery::CullView view = View().cull_view(fraction);
    view.view_projection = glm::make_mat4(view_projection.data());
    return view;
}

bench::Matrix plain_matrix(const glm::mat4& matrix) {
    bench::Matrix result{};
    std::copy_n(glm::value_ptr(matrix), result.size(), result.begin());
    return result;
}

bench::Local plain_local(const orrery::Transform& local) {
    const auto& [t, r, s] = local;
    return {{t.x, t.y, t.z}, {r.x, r.y, r.z, r.w}, {s.x, s.y, s.z}};
}

std::string with_count(std::size_t count, const char* noun) {
    return with_commas(count) + ' ' + noun;
}

}  // namespace demo
