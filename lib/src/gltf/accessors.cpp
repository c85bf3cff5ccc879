#include "gltf/accessors.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <limits>
#include <type_traits>

namespace orrery::gltf {
namespace {

using Component = Accessors::Component;
using Run = Accessors::Run;

constexpr std::size_t decoded_number_size = 4;

/// Calls `visit` with a zero of the C++ type that `component` stands for.
template <class Visit>
auto visit_component(Component component, const Visit& visit) {
    switch (component) {
        case Component::int8: return visit(std::int8_t{});
        case Component::uint8: return visit(std::uint8_t{});
        case Component::int16: return visit(std::int16_t{});
        case Component::uint16: return visit(std::uint16_t{});
        case Component::uint32: return visit(std::uint32_t{});
        case Component::float32: break;
    }
    return visit(float{});
}

std::size_t size_of(Component component) {
    return visit_component(component, [](auto zero) { return sizeof zero; });
}

bool is_unsigned(Component component) {
    return visit_component(component, [](auto zero) { return std::is_unsigned_v<decltype(zero)>; });
}

Component read_component(const Json& code) {
    for (const Component component : {Component::int8, Component::uint8, Component::int16,
                                      Component::uint16, Component::uint32, Component::float32}) {
        if (code.count() == static_cast<std::uint64_t>(component)) {
            return component;
        }
    }
    code.fail("is " + std::to_string(code.count()) + ", which glTF does not define");
}

/// MAT2 and MAT3 are missing because nothing that is read has them.
std::size_t read_width(const Json& type) {
    constexpr std::pair<std::string_view, std::size_t> widths[] = {
        {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    for (const auto& [name, width] : widths) {
        if (type.text() == name) {
            return width;
        }
    }
    type.fail("is " + in_quotes(type.text()) + ", which does not suit its use");
}

template <class Stored>
float to_float(Stored value, bool normalized) {
    if constexpr (std::is_integral_v<Stored>) {
        if (normalized) {
            const auto greatest = static_cast<float>(std::numeric_limits<Stored>::max());
            return std::max(static_cast<float>(value) / greatest, -1.0F);
        }
    }
    return static_cast<float>(value);
}

template <class Stored>
void unpack_as(const Run& run, Accessors::Number number, std::byte* out) {
    assert(run.count == 0 ||
           (run.count - 1) * run.stride + run.width * sizeof(Stored) <= run.bytes.size());
    assert(number == Accessors::Number::real || std::is_unsigned_v<Stored>);
    for (std::size_t element = 0; element < run.count; ++element) {
        const std::byte* in = run.bytes.data() + element * run.stride;
        for (std::size_t part = 0; part < run.width; ++part, out += decoded_number_size) {
            Stored value{};
            std::memcpy(&value, in + part * sizeof value, sizeof value);
            if (number == Accessors::Number::real) {
                const float real = to_float(value, run.normalized);
                std::memcpy(out, &real, sizeof real);
            } else if constexpr (std::is_unsigned_v<Stored>) {
                const std::uint32_t whole = value;
                std::memcpy(out, &whole, sizeof whole);
            }
        }
    }
}

void unpack(const Run& run, Accessors::Number number, std::byte* out) {
    visit_component(run.component, [&](auto zero) { unpack_as<decltype(zero)>(run, number, out); });
}

Run element_of(Run run, std::size_t position) {
    assert(position < run.count);
    run.bytes = run.bytes.subspan(position * run.stride);
    run.count = 1;
    return run;
}

}  // namespace

Accessors::Accessors(const Json& root, Buffers& buffers, Budget& budget)
    : entries_(root["accessors"].array()), buffers_(buffers), budget_(budget) {}

Run Accessors::locate(const Json& element, Run run) {
    const BufferView& view = buffers_.view(element["bufferView"]);
    const std::size_t size = run.width * size_of(run.component);
    run.stride = view.stride == 0 ? size : static_cast<std::size_t>(view.stride);
    if (run.stride < size) {
        element.fail("has elements of " + std::to_string(size) +
                     " bytes, but its bufferView has a byteStride of " +
                     std::to_string(run.stride));
    }
    const std::uint64_t length =
        run.count == 0 ? 0 : std::uint64_t{run.count - 1} * run.stride + size;
    run.bytes = checked_range(view.bytes, length, element, "bufferView");
    return run;
}

Accessors::Layout Accessors::read_shape(const Json& accessor) {
    const Run shape{.count = budget_.admit_elements(accessor["count"]),
                    .width = read_width(accessor["type"]),
                    .component = read_component(accessor["componentType"]),
                    .normalized = accessor["normalized"].is_true()};
    return {.type = accessor["type"].text(), .dense = shape};
}

Accessors::Layout Accessors::read_layout(const Json& accessor) {
    Layout result = read_shape(accessor);
    const Run shape = result.dense;
    if (accessor["bufferView"]) {
        result.dense = locate(accessor, shape);
    }
    if (const Json sparse = accessor["sparse"]) {
        if (sparse["count"].count() > shape.count) {
            sparse["count"].fail("is greater than the accessor's count");
        }
        Run values = shape;
        values.count = static_cast<std::size_t>(sparse["count"].count());
        const Json index_type = sparse["indices"]["componentType"];
        const Run indices{.count = values.count, .component = read_component(index_type)};
        if (!is_unsigned(indices.component)) {
            index_type.fail("must be an unsigned integer type");
        }
        result.sparse_indices = locate(sparse["indices"], indices);
        result.sparse_values = locate(sparse["values"], values);
    }
    return result;
}

Accessors::Layout Accessors::layout(const Source& source) {
    const std::uint32_t position = index(source.reference);
    if (source.decompressed == nullptr) {
        return layouts_.get(position, [&] { return read_layout(entries_[position]); });
    }
    const Layout& shape = shapes_.get(position, [&] { return read_shape(entries_[position]); });
    if (source.decompressed->width != shape.dense.width) {
        source.reference.fail("is " + std::string(shape.type) +
                              ", but its compressed elements have " +
                              std::to_string(source.decompressed->width) + " numbers");
    }
    // The count and the type of number are the stream's, since encoders leave the accessor's stale.
    Layout result{.type = shape.type, .dense = *source.decompressed};
    result.dense.normalized = shape.dense.normalized;
    return result;
}

bool Accessors::has_data(const Json& reference) {
    const Layout found = layout(reference);
    return !found.dense.bytes.empty() || found.sparse_values.count > 0;
}

std::size_t Accessors::admit(const Source& source, std::string_view type, Number number) {
    const Json& reference = source.reference;
    const Layout found = layout(source);
    const Json accessor = entries_[index(reference)];
    if (found.type != type) {
        reference.fail("must be " + std::string(type) + ", but " + accessor.subject() + " is " +
                       std::string(found.type));
    }
    if (number == Number::whole && !is_unsigned(found.dense.component)) {
        reference.fail("must have unsigned integers, but " + accessor.subject() + " does not");
    }
    return budget_.charge(found.dense.count, found.dense.width * decoded_number_size, accessor);
}

void Accessors::decode(const Source& source, Number number, std::span<std::byte> out) {
    const Layout found = layout(source);
    assert(out.size() == found.dense.count * found.dense.width * decoded_number_size);
    assert(found.sparse_indices.width == 1 &&
           found.sparse_indices.count == found.sparse_values.count);
    if (!found.dense.bytes.empty()) {
        unpack(found.dense, number, out.data());
    }
    for (std::size_t entry = 0; entry < found.sparse_indices.count; ++entry) {
        std::uint32_t target = 0;
        unpack(element_of(found.sparse_indices, entry), Number::whole,
               reinterpret_cast<std::byte*>(&target));
        if (target >= found.dense.count) {
            entries_[index(source.reference)].fail("has a sparse index of " +
                                                   std::to_string(target) + ", and a count of " +
                                                   std::to_string(found.dense.count));
        }
        unpack(element_of(found.sparse_values, entry), number,
               out.data() + target * found.dense.width * decoded_number_size);
    }
}

}  // namespace orrery::gltf
