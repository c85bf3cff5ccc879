#pragma once

#include "gltf/budget.hpp"
#include "gltf/buffers.hpp"
#include "gltf/faults.hpp"
#include "gltf/json.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace orrery::gltf {

/// The file's `accessors`: quantised, strided, sparse or without a view, all read as packed arrays.
///
/// Each read takes a JSON value that holds an accessor's index, and the accessor's expected `type`.
/// It is charged to the budget, so that many references to one accessor cannot claim much. `T` is a
/// number of 4 bytes, or an array of as many as the type has.
class Accessors {
public:
    Accessors(const Json& root, Buffers& buffers, Budget& budget);

    std::uint32_t index(const Json& reference) const { return reference.index_in(entries_); }

    /// Whether anything but zeros is stored for it.
    bool has_data(const Json& reference);

    /// Normalised integers are scaled, and other integers converted.
    template <class T>
    std::vector<T> floats(const Json& reference, std::string_view type) {
        return read<T>(reference, type, Number::real);
    }

    /// Fails unless the accessor has unsigned integers.
    template <class T>
    std::vector<T> integers(const Json& reference, std::string_view type) {
        return read<T>(reference, type, Number::whole);
    }

    enum class Number : std::uint8_t { real, whole };

    enum class Component : std::uint16_t {
        int8 = 5120,
        uint8 = 5121,
        int16 = 5122,
        uint16 = 5123,
        uint32 = 5125,
        float32 = 5126,
    };

    /// Elements that have been checked to lie in `bytes`.
    struct Run {
        Bytes bytes{};
        std::size_t count = 0;
        std::size_t stride = 0;
        std::size_t width = 1;  ///< The numbers in an element.
        Component component = Component::float32;
        bool normalized = false;
    };

private:
    struct Layout {
        std::string_view type{};
        Run dense{};  ///< Has no bytes if there is no view.
        Run sparse_indices{};
        Run sparse_values{};
    };

    template <class T>
    std::vector<T> read(const Json& reference, std::string_view type, Number number) {
        std::vector<T> values(admit(reference, type, number) / sizeof(T));
        decode(reference, number, std::as_writable_bytes(std::span(values)));
        return values;
    }

    const Layout& layout(const Json& reference);
    Layout read_layout(const Json& accessor);
    Run locate(const Json& element, Run run);

    /// Checks the read, and gives the bytes that it needs.
    std::size_t admit(const Json& reference, std::string_view type, Number number);
    void decode(const Json& reference, Number number, std::span<std::byte> out);

    JsonArray entries_;
    Buffers& buffers_;
    Budget& budget_;
    Memo<std::uint32_t, Layout> layouts_;
};

}  // namespace orrery::gltf
