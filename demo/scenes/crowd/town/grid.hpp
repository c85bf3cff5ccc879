#pragma once

#include <orrery/strided.hpp>

#include <glm/vec2.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace demo {

/// Points on the ground, sorted into square cells so that those near a place are found quickly.
class Grid {
public:
    /// Covers `extent` each way from the origin. Points beyond it count as in the outermost cells.
    Grid(float extent, float cell_size)
        : extent_(extent),
          cell_size_(cell_size),
          side_(static_cast<std::size_t>(2 * extent / cell_size) + 1),
          starts_(side_ * side_ + 1) {}

    /// Replaces the points, by a counting sort.
    void assign(orrery::Strided<glm::vec2> points) {
        std::fill(starts_.begin(), starts_.end(), 0);
        for (std::size_t i = 0; i < points.size(); ++i) {
            ++starts_[cell(points[i])];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        entries_.resize(points.size());
        for (std::size_t i = points.size(); i-- > 0;) {
            entries_[--starts_[cell(points[i])]] = static_cast<std::uint32_t>(i);
        }
    }

    /// Calls `visit(index)` for every point within `radius` of `place`, and for some beyond it.
    template <class Visit>
    void visit_near(glm::vec2 place, float radius, const Visit& visit) const {
        const std::size_t left = line(place.x - radius);
        const std::size_t right = line(place.x + radius);
        const std::size_t last_row = line(place.y + radius);
        for (std::size_t row = line(place.y - radius); row <= last_row; ++row) {
            const std::uint32_t end = starts_[row * side_ + right + 1];
            for (std::uint32_t entry = starts_[row * side_ + left]; entry < end; ++entry) {
                visit(entries_[entry]);
            }
        }
    }

private:
    std::size_t line(float coordinate) const {
        const float last = static_cast<float>(side_ - 1);
        return static_cast<std::size_t>(
            std::clamp((coordinate + extent_) / cell_size_, 0.0F, last));
    }
    std::size_t cell(glm::vec2 point) const { return line(point.y) * side_ + line(point.x); }

    float extent_;
    float cell_size_;
    std::size_t side_;
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> entries_;
};

}  // namespace demo
