// What the builders of clips, skeletons and skins share.
#pragma once

#include <orrery/detail/fallible.hpp>
#include <orrery/detail/plain.hpp>
#include <orrery/result.hpp>

#include "jobs/float_mode.hpp"
#include "maths/input.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <memory>
#include <new>
#include <span>
#include <utility>

namespace orrery::detail {

/// Reaches the data behind an asset, which is null in an empty one.
struct Assets {
    static bool failed(const Fallible& asset) { return asset.failed_; }

    /// Of an asset that has failed. Throws if there is no memory.
    static std::string failure(const Fallible& asset) {
        return asset.failure_.get() != nullptr ? asset.failure_.get()->message : "no memory";
    }

    /// The asset of a failed result. Throws if there is no memory for a `message` that is not null.
    template <class Asset>
    static Asset failing(const std::string* message) {
        Asset asset{};
        if constexpr (std::is_base_of_v<Fallible, Asset>) {
            asset.failed_ = true;
            if (message != nullptr) {
                auto data = std::make_unique<FailureData>();
                data->message = *message;
                asset.failure_ = SharedPointer<FailureData>(data.release());
            }
        }
        return asset;
    }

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

/// Runs `build` in the standard floating-point mode, unless one of the assets that it needs has
/// failed; and turns a lack of memory into a result.
template <class Asset, class Build>
Result<Asset> build_asset(std::initializer_list<const Fallible*> needs,
                          const Build& build) noexcept {
    const StandardFloatMode mode;
    try {
        const auto bad = std::find_if(needs.begin(), needs.end(),
                                      [](const Fallible* asset) { return Assets::failed(*asset); });
        Result<Asset> result = bad != needs.end() ? Result<Asset>::failure(Assets::failure(**bad))
                                                  : Result<Asset>(build());
        if (result) {
            return result;
        }
        return Result<Asset>::failure(result.message(), Assets::failing<Asset>(&result.message()));
    } catch (const std::bad_alloc&) {
        // Short enough for a string to hold without allocating.
        return Result<Asset>::failure("no memory", Assets::failing<Asset>(nullptr));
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
