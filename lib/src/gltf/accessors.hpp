#pragma once

#include "gltf/budget.hpp"
#include "gltf/buffers.hpp"
#include "gltf/faults.hpp"
#include "gltf/json.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace orrery::gltf {

/// The file's `accessors`: quantised, strided, sparse or without a view, all read as packed arrays.
///
/// Each read takes a `Source`, and the accessor's expected `type`.
/// It is charged to the budget, so that many references to one accessor cannot claim much. `T` is a
/// number of 4 bytes, or an array of as many as the type has.
class Accessors {
public:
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

    /// A JSON value that holds an accessor's index.
    struct Source {
        Source(Json index) : reference(std::move(index)) {}

        Json reference;

        /// If set, takes the place of the accessor's own data. It must last as long as this class.
        const Run* decompressed = nullptr;
    };

    /// Equal for sources that give the same array. Compressed primitives may share an accessor.
    using Key = std::pair<std::uint32_t, const Run*>;

    Accessors(const Json& root, Buffers& buffers, Budget& budget);

    std::uint32_t index(const Json& reference) const { return reference.index_in(entries_); }
    Key key(const Source& source) const { return {index(source.reference), source.decompressed}; }
    std::string_view type(const Source& source) { return layout(source).type; }

    /// Whether anything but zeros is stored for it.
    bool has_data(const Json& reference);

    /// Normalised integers are scaled, and other integers converted.
    template <class T>
    std::vector<T> floats(const Source& source, std::string_view type) {
        return read<T>(source, type, Number::real);
    }

    /// Fails unless the accessor has unsigned integers.
    template <class T>
    std::vector<T> integers(const Source& source, std::string_view type) {
        return read<T>(source, type, Number::whole);
    }

private:
    struct Layout {
        std::string_view type{};
        Run dense{};  ///< Has no bytes if there is no view.
        Run sparse_indices{};
        Run sparse_values{};
    };

    template <class T>
    std::vector<T> read(const Source& source, std::string_view type, Number number) {
        std::vector<T> values(admit(source, type, number) / sizeof(T));
        decode(source, number, std::as_writable_bytes(std::span(values)));
        return values;
    }

    Layout layout(const Source& source);
    Layout read_shape(const Json& accessor);
    Layout read_layout(const Json& accessor);
    Run locate(const Json& element, Run run);

    /// Checks the read, and gives the bytes that it needs.
    std::size_t admit(const Source& source, std::string_view type, Number number);
    void decode(const Source& source, Number number, std::span<std::byte> out);

    JsonArray entries_;
    Buffers& buffers_;
    Budget& budget_;
    Memo<std::uint32_t, Layout> layouts_;
    Memo<std::uint32_t, Layout> shapes_;  ///< Of accessors whose own data is not needed.
};

}  // namespace orrery::gltf
