#include "gltf/json.hpp"

#include "gltf/faults.hpp"
#include "gltf/text.hpp"

#include <cassert>
#include <cmath>
#include <utility>

namespace orrery::gltf {

template <class T>
T Json::as(std::string_view kind) const {
    if (value_ == nullptr) {
        fail("is missing");
    }
    if (const T* result = std::get_if<T>(&value_->data)) {
        return *result;
    }
    if (const auto* skipped = std::get_if<JsonValue::TooDeep>(&value_->data)) {
        fail("has JSON nested deeper than the limit of " + std::to_string(skipped->limit));
    }
    fail("must be " + std::string(kind));
}

Json Json::operator[](std::string_view key) const {
    Json field;
    field.owner_ = path();
    field.key_ = key;
    if (value_ != nullptr) {
        const JsonValue* end = value_ + 1 + as<JsonValue::Object>("an object").contents;
        // Of repeated keys the last wins, as it does in JavaScript and Python.
        for (const JsonValue* name = value_ + 1; name != end; name = name[1].next()) {
            assert(name + 1 < end && "a value follows each key");
            if (std::get<std::string_view>(name->data) == key) {
                const bool null = std::holds_alternative<std::nullptr_t>(name[1].data);
                field.value_ = null ? nullptr : name + 1;
            }
        }
    }
    return field;
}

JsonArray Json::array() const {
    JsonArray result;
    result.whole_ = *this;
    if (value_ != nullptr) {
        const JsonValue* end = value_ + 1 + as<JsonValue::Array>("an array").contents;
        std::size_t size = 0;
        for (const JsonValue* entry = value_ + 1; entry != end; entry = entry->next()) {
            assert(entry < end);
            ++size;
        }
        result.values_.reserve(size);
        for (const JsonValue* entry = value_ + 1; entry != end; entry = entry->next()) {
            result.values_.push_back(entry);
        }
    }
    return result;
}

bool Json::is_object() const {
    return value_ != nullptr && std::holds_alternative<JsonValue::Object>(value_->data);
}

bool Json::is_array() const {
    return value_ != nullptr && std::holds_alternative<JsonValue::Array>(value_->data);
}

bool Json::is_text() const {
    return value_ != nullptr && std::holds_alternative<std::string_view>(value_->data);
}

std::string_view Json::text() const { return as<std::string_view>("a string"); }

bool Json::is_true() const { return value_ != nullptr && as<bool>("true or false"); }

std::uint64_t Json::count() const {
    const auto number = as<double>("a number");
    if (number < 0 || number != std::floor(number)) {
        fail("must be a whole number, and not negative");
    }
    if (number > 0x1p53) {
        fail("is too large");
    }
    return static_cast<std::uint64_t>(number);
}

std::uint32_t Json::index_in(const JsonArray& entries) const {
    const std::uint64_t index = count();
    if (index >= entries.size()) {
        fail("is " + std::to_string(index) + ", but " + entries.whole().subject() + " has " +
             std::to_string(entries.size()) + (entries.size() == 1 ? " entry" : " entries"));
    }
    return static_cast<std::uint32_t>(index);
}

float Json::as_float() const {
    const auto number = as<double>("a number");
    // Not the greatest float itself, whose usual decimal spellings lie a little above it.
    constexpr double rounds_to_infinity = 0x1.ffffffp127;
    if (std::abs(number) >= rounds_to_infinity) {
        fail("is too large for a float");
    }
    return static_cast<float>(number);
}

void Json::read_floats(std::span<float> floats) const {
    if (value_ == nullptr) {
        return;
    }
    const JsonArray entries = array();
    if (entries.size() != floats.size()) {
        fail("must have " + std::to_string(floats.size()) + " numbers, not " +
             std::to_string(entries.size()));
    }
    for (std::size_t position = 0; position < floats.size(); ++position) {
        floats[position] = entries[position].as_float();
    }
}

std::string Json::name() const { return plain_text((*this)["name"].text_or("")); }

std::string Json::path() const {
    std::string result = owner_;
    if (!result.empty()) {
        result += '.';
    }
    result += key_;
    if (position_) {
        result.append(1, '[').append(std::to_string(*position_)).append(1, ']');
    }
    return result;
}

std::string Json::subject() const { return key_.empty() ? "its JSON" : path(); }

std::string Json::describe(std::string_view predicate) const {
    return subject() + ' ' + std::string(predicate);
}

void Json::fail(std::string_view predicate) const { throw Broken(describe(predicate)); }

Json JsonArray::operator[](std::size_t position) const {
    assert(position < values_.size());
    Json entry = whole_;
    entry.value_ = values_[position];
    entry.position_ = position;
    return entry;
}

JsonDocument::JsonDocument(std::string text, std::size_t depth_limit)
    : parsed_(parse_json(std::move(text), depth_limit)) {}

Json JsonDocument::root() const {
    assert(!parsed_.values.empty());
    Json root;
    root.value_ = parsed_.values.data();
    return root;
}

}  // namespace orrery::gltf
