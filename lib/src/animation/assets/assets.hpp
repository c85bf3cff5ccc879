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
#include <string>
#include <utility>

namespace orrery::detail {

/// Why an asset cannot be built.
struct AssetFault {
    std::string message;
};

/// Ends the `build_asset` that is under way.
[[noreturn]] inline void fail_build(std::string message) { throw AssetFault{std::move(message)}; }

inline void fail_unless(bool holds, const char* message) { holds ? void() : fail_build(message); }

/// Reaches the data behind an asset, which is null in an empty one.
struct Assets {
    static bool failed(const Fallible& asset) { return asset.failed_; }

    /// Passes the fault of an asset that has failed on to the one that is being built.
    static void need(const Fallible& asset) {
        if (asset.failed_) {
            fail_build(asset.failure_.get() != nullptr ? asset.failure_.get()->message
                                                       : "no memory");
        }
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
/// failed; and turns a fault, or a lack of memory, into a result.
template <class Asset, class Build>
Result<Asset> build_asset(std::initializer_list<const Fallible*> needs,
                          const Build& build) noexcept {
    const StandardFloatMode mode;
    try {
        try {
            for (const Fallible* const asset : needs) {
                Assets::need(*asset);
            }
            return build();
        } catch (const AssetFault& fault) {
            return Result<Asset>::failure(fault.message, Assets::failing<Asset>(&fault.message));
        }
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
