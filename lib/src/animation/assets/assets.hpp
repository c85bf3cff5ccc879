// What the builders of clips, skeletons and skins share.
#pragma once

#include <orrery/detail/plain.hpp>
#include <orrery/result.hpp>

#include "jobs/float_mode.hpp"
#include "maths/input.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <new>
#include <span>
#include <utility>

namespace orrery::detail {

/// Reaches the data behind an asset, which is null in an empty one.
struct Assets {
    template <class Asset>
    static auto* data(const Asset& asset) {
        return asset.data_.get();
    }

    /// For the assets whose data is a `SharedData`.
    template <class Asset, class Data>
    static Asset own(std::unique_ptr<Data> data) {
        Asset asset;
        asset.data_ = decltype(asset.data_)(data.release());
        return asset;
    }

    template <class Asset, class Data>
    static Asset share(std::shared_ptr<Data> data) {
        Asset asset;
        asset.data_ = std::move(data);
        return asset;
    }
};

/// Runs `build` in the standard floating-point mode, and turns a lack of memory into a result.
template <class Asset, class Build>
Result<Asset> build_asset(const Build& build) noexcept {
    const StandardFloatMode mode;
    try {
        return build();
    } catch (const std::bad_alloc&) {
        // Short enough for a string to hold without allocating.
        return Result<Asset>::failure("no memory");
    }
}

/// Tells unlike things apart, alike on every platform.
struct Digest {
    void add(std::uint64_t number) {
        value = (value + number + 1) * 0x9E3779B97F4A7C15;
        value ^= value >> 32;
    }

    std::uint64_t value = 0;
};

inline bool all_finite(std::span<const float> numbers) {
    return std::all_of(numbers.begin(), numbers.end(), [](float x) { return finite(x); });
}

/// Takes a rotation that is not zero. As in a hierarchy, one that is near enough keeps its bits.
inline Quat to_unit_length(const Quat& rotation) {
    return nearly_unit(rotation) ? rotation : narrow(normalized(widen(rotation)));
}

}  // namespace orrery::detail
