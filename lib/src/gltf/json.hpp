// Checked access to JSON, in which every failure names its element.
#pragma once

#include "gltf/json_parser.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::gltf {

class JsonArray;

/// A value of a `JsonDocument`, or the absence of one, and where it is. Null counts as absent.
/// Reading one as the wrong type fails with `Broken`, as does reading an absent one that has no
/// fallback.
class Json {
public:
    explicit operator bool() const { return value_ != nullptr; }

    /// A field, in time linear in the number of fields. Every field of an absent object is absent.
    /// `key` must outlive the result.
    Json operator[](std::string_view key) const;

    /// In time linear in the entries. An absent array is empty.
    JsonArray array() const;

    bool is_object() const;
    bool is_array() const;
    bool is_text() const;

    std::string_view text() const;
    std::string_view text_or(std::string_view fallback) const { return *this ? text() : fallback; }
    bool is_true() const;

    /// A whole number from 0 to 2^53.
    std::uint64_t count() const;
    std::uint64_t count_or(std::uint64_t fallback) const { return *this ? count() : fallback; }

    /// A position in `entries`.
    std::uint32_t index_in(const JsonArray& entries) const;

    /// A number that a float can hold.
    float float_or(float fallback) const { return *this ? as_float() : fallback; }

    /// An array of exactly `Size` numbers that floats can hold.
    template <std::size_t Size>
    std::array<float, Size> floats_or(std::array<float, Size> fallback) const {
        read_floats(fallback);
        return fallback;
    }

    /// The same, for as many as `floats` has. An absent array leaves them as they are.
    void read_floats(std::span<float> floats) const;

    /// The field "name", as plain text.
    std::string name() const;

    /// As in `nodes[3].children[0]`.
    std::string subject() const;

    /// The subject, and then `predicate`.
    std::string describe(std::string_view predicate) const;
    [[noreturn]] void fail(std::string_view predicate) const;

private:
    friend class JsonArray;
    friend class JsonDocument;

    template <class T>
    T as(std::string_view kind) const;
    float as_float() const;
    std::string path() const;

    const JsonValue* value_ = nullptr;

    // The path is put together only when asked for.
    std::string owner_;
    std::string_view key_;
    std::optional<std::size_t> position_;
};

/// An array whose entries can be had in constant time.
class JsonArray {
public:
    std::size_t size() const { return values_.size(); }
    bool empty() const { return values_.empty(); }
    Json operator[](std::size_t position) const;
    const Json& whole() const { return whole_; }

private:
    friend class Json;

    Json whole_;
    std::vector<const JsonValue*> values_;
};

/// Owns what its `Json` values point to.
class JsonDocument {
public:
    JsonDocument(std::string text, std::size_t depth_limit);
    JsonDocument(const JsonDocument&) = delete;
    JsonDocument& operator=(const JsonDocument&) = delete;

    Json root() const;

private:
    ParsedJson parsed_;
};

}  // namespace orrery::gltf
