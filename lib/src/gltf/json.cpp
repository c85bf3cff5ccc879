#include "gltf/json.hpp"

#include "gltf/faults.hpp"
#include "gltf/json_syntax.hpp"
#include "gltf/text.hpp"

#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <new>

namespace orrery::gltf {

using Element = simdjson::dom::element;

template <class T>
T Json::as(std::string_view kind) const {
    if (!value_) {
        fail("is missing");
    }
    T result{};
    if (std::bit_cast<Element>(*value_).get(result) != simdjson::SUCCESS) {
        fail("must be " + std::string(kind));
    }
    return result;
}

Json Json::operator[](std::string_view key) const {
    Json field;
    field.owner_ = path();
    field.key_ = key;
    if (value_) {
        // Of repeated keys the last wins, as it does in JavaScript and Python.
        for (const auto [name, value] : as<simdjson::dom::object>("an object")) {
            if (name == key) {
                field.value_ =
                    value.is_null() ? std::nullopt : std::optional(std::bit_cast<Value>(value));
            }
        }
    }
    return field;
}

JsonArray Json::array() const {
    JsonArray result;
    result.whole_ = *this;
    if (value_) {
        const auto entries = as<simdjson::dom::array>("an array");
        result.values_.reserve(entries.size());
        for (const Element entry : entries) {
            result.values_.push_back(std::bit_cast<Value>(entry));
        }
    }
    return result;
}

bool Json::is_object() const { return value_ && std::bit_cast<Element>(*value_).is_object(); }

bool Json::is_text() const { return value_ && std::bit_cast<Element>(*value_).is_string(); }

std::string_view Json::text() const { return as<std::string_view>("a string"); }

bool Json::is_true() const { return value_ && as<bool>("true or false"); }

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

void Json::read_floats(std::span<float> floats) const {
    if (!value_) {
        return;
    }
    const JsonArray entries = array();
    if (entries.size() != floats.size()) {
        fail("must have " + std::to_string(floats.size()) + " numbers, not " +
             std::to_string(entries.size()));
    }
    for (std::size_t position = 0; position < floats.size(); ++position) {
        const Json entry = entries[position];
        const auto number = entry.as<double>("a number");
        // Not the greatest float itself, whose usual decimal spellings lie a little above it.
        constexpr double rounds_to_infinity = 0x1.ffffffp127;
        if (std::abs(number) >= rounds_to_infinity) {
            entry.fail("is too large for a float");
        }
        floats[position] = static_cast<float>(number);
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
    Json entry = whole_;
    entry.value_ = values_[position];
    entry.position_ = position;
    return entry;
}

struct JsonDocument::Tape {
    simdjson::dom::document document;
    Element root;

    simdjson::error_code parse(const std::string& text, std::size_t depth_limit) {
        simdjson::dom::parser parser;
        const simdjson::error_code error =
            parser.allocate(text.size(), std::min(depth_limit, text.size()) + 1);
        return error != simdjson::SUCCESS ? error
                                          : parser.parse_into_document(document, text).get(root);
    }
};

JsonDocument::JsonDocument(std::string text, std::size_t depth_limit)
    : tape_(std::make_unique<Tape>()) {
    if (!simdjson::validate_utf8(text.data(), text.size())) {
        text = repair_utf8(text);
        had_latin1_ = true;
    }
    simdjson::error_code error = tape_->parse(text, depth_limit);
    if (error == simdjson::MEMALLOC) {
        throw std::bad_alloc();
    }
    if (error != simdjson::SUCCESS && error != simdjson::DEPTH_ERROR) {
        error = tape_->parse(review_json(text), depth_limit);
    }
    switch (error) {
        case simdjson::SUCCESS: return;
        case simdjson::DEPTH_ERROR:
            throw Broken("has JSON nested deeper than the limit of " + std::to_string(depth_limit));
        case simdjson::NUMBER_ERROR: throw Broken("has a number too large for a double");
        case simdjson::STRING_ERROR: throw Broken("has a \\u escape that is no character");
        default: throw Broken(std::string("cannot be parsed: ") + simdjson::error_message(error));
    }
}

JsonDocument::~JsonDocument() = default;

Json JsonDocument::root() const {
    Json root;
    root.value_ = std::bit_cast<Json::Value>(tape_->root);
    return root;
}

}  // namespace orrery::gltf
