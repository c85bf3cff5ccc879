#pragma once

#include "framework/canvas.hpp"

#include <cstddef>
#include <deque>

namespace demo {

/// The path that a point has lately taken, drawn fading away behind it.
class Trail {
public:
    /// Keeps `length` points, at least `interval` seconds apart, and also the latest position.
    Trail(std::size_t length, double interval) : length_(length), interval_(interval) {}

    void record(const glm::vec3& position, double time) {
        if (points_.empty() || time - last_time_ >= interval_) {
            points_.push_back(position);
            last_time_ = time;
        }
        if (points_.size() > length_) {
            points_.pop_front();
        }
        head_ = position;
    }

    void clear() { points_.clear(); }

    void draw(Canvas& canvas, Colour colour) const {
        for (std::size_t i = 0; i < points_.size(); ++i) {
            Colour faded = colour;
            faded.alpha = static_cast<std::uint8_t>(colour.alpha * (i + 1) / points_.size());
            canvas.add_line(points_[i], i + 1 < points_.size() ? points_[i + 1] : head_, faded);
        }
    }

private:
    std::size_t length_;
    double interval_;
    double last_time_ = 0;
    std::deque<glm::vec3> points_;
    glm::vec3 head_{0};
};

}  // namespace demo
