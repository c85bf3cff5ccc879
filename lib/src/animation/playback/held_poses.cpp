#include "animation/playback/held_poses.hpp"

#include "animation/assets/clip_data.hpp"

namespace orrery::detail {

HeldPoses::HeldPoses(Allocator* allocator, std::size_t joints)
    : joints_(joints),
      heads_(HostAllocator<Head>(allocator)),
      pages_(heads_.get_allocator()),
      values_(heads_.get_allocator()),
      curves_(heads_.get_allocator()) {}

void HeldPoses::reserve(std::size_t count) {
    if (count > heads_.size()) {
        pages_.reserve(count * pages_for(joints_));
        values_.reserve(count * property_count * joints_);
        curves_.reserve(count * curve_room_);
        heads_.reserve(count);
        pages_.resize(count * pages_for(joints_));
        values_.resize(count * property_count * joints_);
        curves_.resize(count * curve_room_);
        heads_.resize(count);
    }
}

void HeldPoses::reserve_to_copy(const HeldPoses& other) {
    pages_.reserve(other.pages_.size());
    values_.reserve(other.values_.size());
    curves_.reserve(other.curves_.size());
    heads_.reserve(other.heads_.size());
}

void HeldPoses::make_room_for_curves(std::size_t count) {
    if (count > curve_room_) {
        HostArray<float> wider(heads_.size() * count, 0, curves_.get_allocator());
        for (std::uint32_t pose = 0; pose < heads_.size(); ++pose) {
            std::copy(curves(pose).begin(), curves(pose).end(), &wider[pose * count]);
        }
        curves_.swap(wider);
        curve_room_ = count;
    }
}

void HeldPoses::store(std::uint32_t pose, std::size_t page, const PosePage& values,
                      const HeldPage& facts) {
    pages_[pose * pages_for(joints_) + page] = facts;
    for (std::size_t property = 0; property < property_count; ++property) {
        for_each_joint(facts.keyed[property], [&](std::size_t joint) {
            const Float4& value = values.of(property)[joint];
            values_[place(pose, page, property) + joint] = value;
            if (const Float3 vector = to_vector(value);
                !finite(vector) || largest(widen(vector)) > safe_magnitude) {
                heads_[pose].may_overflow = true;
            }
        });
    }
}

void HeldPoses::load(std::uint32_t pose, std::size_t page, PosePage& out) const {
    for (std::size_t property = 0; property < property_count; ++property) {
        const Float4* const values = &values_[place(pose, page, property)];
        for_each_joint(this->page(pose, page).keyed[property],
                       [&](std::size_t joint) { out.of(property)[joint] = values[joint]; });
    }
}

}  // namespace orrery::detail
