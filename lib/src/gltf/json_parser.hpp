// JSON text to a flat list of values, in one pass of simdjson's On-Demand parser.
//
// An array or an object is followed by its contents, and each field of an object is a key and then
// a value:
//
//     {"a":[1,2],"b":true}     Object{6} "a" Array{2} 1 2 "b" true
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace orrery::gltf {

struct JsonValue {
    /// `contents` counts the values that follow and lie inside, at any depth, keys included.
    struct Array {
        std::size_t contents = 0;
    };
    struct Object {
        std::size_t contents = 0;
    };

    /// An array or an object whose contents were skipped, since they lie past the depth limit.
    struct TooDeep {
        std::size_t limit = 0;
    };

    std::variant<std::nullptr_t, bool, double, std::string_view, Array, Object, TooDeep> data;

    /// The value after this one and all its contents.
    const JsonValue* next() const {
        const Array* array = std::get_if<Array>(&data);
        const Object* object = std::get_if<Object>(&data);
        return this + 1 + (array ? array->contents : 0) + (object ? object->contents : 0);
    }
};

/// The values point into `strings`, so this is moved and never copied.
struct ParsedJson {
    std::vector<JsonValue> values;  ///< The first is the root, which is an object.
    std::vector<char> strings;
};

/// Takes linear time, and does not recurse. Fails with `Broken`, giving the line and the column, on
/// a fault of syntax. Any valid JSON object is accepted: a number too large for a double becomes
/// the greatest double or infinity, and half a surrogate pair becomes U+FFFD.
ParsedJson parse_json(std::string text, std::size_t depth_limit);

}  // namespace orrery::gltf
