#include "animation/playback/held_poses.hpp"
#include "animation/assets/clip_data.hpp"

#include <algorithm>

namespace orrery::detail {

HeldPoses::HeldPoses(Allocator* allocator, std::size_t runs)
    : run_count_(runs),
      heads_(HostAllocator<Head>(allocator)),
      values_(heads_.get_allocator()),
      runs_(heads_.get_allocator()),
      curves_(heads_.get_allocator()) {}

void HeldPoses::reserve(std::size_t count) {
    if (count > heads_.size()) {
        reserve_runs(count * run_count_);
        curves_.reserve(count * curve_room_);
        heads_.reserve(count);
        values_.resize(count * run_count_);
        runs_.resize(count * run_count_);
        curves_.resize(count * curve_room_);
        heads_.resize(count);
    }
}

void HeldPoses::reserve_to_copy(const HeldPoses& other) {
    reserve_runs(other.runs_.size());
    curves_.reserve(other.curves_.size());
    heads_.reserve(other.heads_.size());
}

void HeldPoses::copy_from(const HeldPoses& other) noexcept {
    const std::size_t count = heads_.size();
    *this = other;
    point_to_values();
    if (count * run_count_ <= std::min(runs_.capacity(), values_.capacity()) &&
        count * curve_room_ <= curves_.capacity()) {
        reserve(count);
    }
}

void HeldPoses::reserve_runs(std::size_t count) {
    runs_.reserve(count);
    if (count > values_.capacity()) {
        values_.reserve(count);
        point_to_values();
    }
}

void HeldPoses::point_to_values() {
    for (std::size_t i = 0; i < runs_.size(); ++i) {
        runs_[i].constants = values_[i];
    }
}

void HeldPoses::make_room_for_curves(std::size_t count) {
    if (count > curve_room_) {
        HostArray<HeldCurve> wider(heads_.size() * count, curves_.get_allocator());
        for (std::uint32_t pose = 0; pose < heads_.size(); ++pose) {
            std::copy(curves(pose).begin(), curves(pose).end(), &wider[pose * count]);
        }
        curves_.swap(wider);
        curve_room_ = count;
    }
}

void HeldPoses::store(std::uint32_t pose, std::uint32_t run, const PoseRun& values,
                      const JointSets& keyed) {
    runs_[pose * run_count_ + run] = {values_[pose * run_count_ + run] = values, run, keyed};
    for (const auto& lanes : values.numbers) {
        heads_[pose].may_overflow =
            heads_[pose].may_overflow || !std::all_of(lanes, lanes + run_joints, [](float x) {
                return std::abs(x) <= safe_magnitude;
            });
    }
}

}  // namespace orrery::detail
