#include "gltf/json_parser.hpp"

#include "gltf/faults.hpp"
#include "gltf/json_tokens.hpp"
#include "gltf/text.hpp"

#include <simdjson.h>

#include <algorithm>
#include <cassert>
#include <locale>
#include <new>
#include <sstream>
#include <utility>

namespace orrery::gltf {
namespace {

namespace ondemand = simdjson::ondemand;

/// For a call that can fail only for want of memory, or past simdjson's limit of 4 GiB.
void expect_success(simdjson::error_code error) {
    if (error == simdjson::MEMALLOC) {
        throw std::bad_alloc();
    }
    if (error != simdjson::SUCCESS) {
        throw Broken(std::string("cannot be parsed: ") + simdjson::error_message(error));
    }
}

// Not nested in `Flattener`, where Clang 14 leaves some of its members undefined.
template <class Iterator>
struct Entries {
    Iterator current{};
    Iterator end{};
    bool started = false;

    /// Goes to the next entry, skipping what is left of this one. False if there is none.
    bool advance() {
        if (std::exchange(started, true)) {
            ++current;
        }
        return current != end;
    }

    template <class Entry>
    bool read(Entry& entry) {
        return (*current).get(entry) == simdjson::SUCCESS;
    }
};
using Elements = Entries<ondemand::array_iterator>;
using Fields = Entries<ondemand::object_iterator>;

class Flattener {
public:
    Flattener(std::string text, std::size_t depth_limit)
        : padded_(std::move(text)), depth_limit_(depth_limit) {
        const std::size_t size = padded_.size();
        // simdjson refuses, without saying where the fault is, a text whose last token is no brace.
        // With one more brace at the end, it always reads as far as the first fault.
        padded_.reserve(size + 1 + simdjson::SIMDJSON_PADDING);
        padded_.append(1, '}').append(simdjson::SIMDJSON_PADDING, ' ');
        text_ = std::string_view(padded_).substr(0, size);
    }

    ParsedJson run() {
        open_root();
        while (!open_.empty()) {
            std::visit([this](auto& entries) { step(entries); }, open_.back().entries);
        }
        if (const char* rest = nullptr;
            document_.current_location().get(rest) != simdjson::SUCCESS) {
            fail({text_.size(), "a comma or }"});  // The added brace closed the root.
        } else if (place_of(rest) != text_.size()) {
            fail({place_of(rest), "the end of the file"});
        }
        return std::move(parsed_);
    }

private:
    struct OpenContainer {
        std::variant<Elements, Fields> entries;
        std::size_t position = 0;  ///< In `ParsedJson::values`.
    };

    void open_root() {
        const std::size_t start = std::min(text_.find_first_not_of(json_space), text_.size());
        if (padded_[start] == '[') {
            throw Broken("its JSON must be an object");
        }
        if (padded_[start] != '{') {
            fail({start, "an object"});
        }
        // In a debug build simdjson records each level, those of the deepest values included.
        expect_success(
            parser_.allocate(text_.size() + 1, std::min(depth_limit_, text_.size()) + 4));
        const simdjson::error_code error =
            parser_.iterate(padded_.data(), text_.size() + 1, padded_.size()).get(document_);
        if (error == simdjson::UNCLOSED_STRING || error == simdjson::UNESCAPED_CHARS) {
            fail(find_string_fault(text_, 0));
        }
        expect_success(error);
        constexpr std::size_t usual_bytes_per_value = 8;
        parsed_.values.reserve(text_.size() / usual_bytes_per_value + 1);
        parsed_.strings.reserve(text_.size());
        open<Fields, ondemand::object>(document_.get_object());
    }

    template <class Kind, class Container>
    void open(simdjson::simdjson_result<Container> result) {
        Container container;
        expect_success(std::move(result).get(container));
        Kind entries;
        expect_success(container.begin().get(entries.current));
        expect_success(container.end().get(entries.end));
        open_.push_back({entries, parsed_.values.size()});
        parsed_.values.emplace_back();
    }

    template <class Container>
    void close() {
        const std::size_t position = open_.back().position;
        assert(position < parsed_.values.size());
        parsed_.values[position].data = Container{parsed_.values.size() - position - 1};
        open_.pop_back();
    }

    void step(Elements& elements) {
        ondemand::value value;
        if (!elements.advance()) {
            close<JsonValue::Array>();
        } else if (elements.read(value)) {
            add(value);
        } else {
            fail({place_of_error(), "a comma or ]"});
        }
    }

    void step(Fields& fields) {
        ondemand::field field;
        if (!fields.advance()) {
            close<JsonValue::Object>();
        } else if (fields.read(field)) {
            const char* opening_quote = field.key().raw() - 1;
            add_string(field.unescaped_key(), opening_quote);
            add(field.value());
        } else {
            fail_between_fields(place_of_error());
        }
    }

    void add(ondemand::value& value) {
        // The token includes the space that follows it.
        const std::string_view token = value.raw_json_token();
        after_value_ = place_of(token.data() + token.size());
        if (token.starts_with('"')) {
            add_string(value.get_string(), token.data());
        } else if (token.starts_with('{') || token.starts_with('[')) {
            add_container(value, token.starts_with('{'));
        } else {
            add_word(value, token.substr(0, token.find_last_not_of(json_space) + 1));
        }
    }

    void add_container(ondemand::value& value, bool is_object) {
        const bool empty = padded_[after_value_] == (is_object ? '}' : ']');
        if (open_.size() >= depth_limit_ && !empty) {
            parsed_.values.push_back({JsonValue::TooDeep{depth_limit_}});
        } else if (is_object) {
            open<Fields, ondemand::object>(value.get_object());
        } else {
            open<Elements, ondemand::array>(value.get_array());
        }
    }

    void add_word(ondemand::value& value, std::string_view token) {
        if (token == "true" || token == "false") {
            parsed_.values.push_back({token == "true"});
        } else if (token == "null") {
            parsed_.values.push_back({nullptr});
        } else {
            parsed_.values.push_back({read_number(value, token)});
        }
    }

    void add_string(simdjson::simdjson_result<std::string_view> result, const char* opening_quote) {
        std::string_view string;
        if (std::move(result).get(string) != simdjson::SUCCESS) {
            fail(find_string_fault(text_, place_of(opening_quote)));
        }
        std::vector<char>& strings = parsed_.strings;
        assert(string.size() <= strings.capacity() - strings.size() && "earlier views stay valid");
        const auto kept = strings.insert(strings.end(), string.begin(), string.end());
        parsed_.values.push_back(
            {std::string_view(strings.data() + (kept - strings.begin()), string.size())});
    }

    double read_number(ondemand::value& value, std::string_view token) const {
        // simdjson 3.0 misreads some numbers of over 19 digits, by get_double and by get_number.
        const bool few_digits = token.size() <= 20 || token.find_first_of("eE") <= 20;
        if (double number = 0; few_digits && value.get_double().get(number) == simdjson::SUCCESS) {
            return token == "-0" ? 0 : number;  // An integer has no negative zero.
        }
        if (!is_json_number(token)) {
            fail({place_of(token.data()), "a value"});
        }
        // Not std::from_chars, which older versions of libc++ lack for doubles.
        std::istringstream stream{std::string(token)};
        stream.imbue(std::locale::classic());
        double number = 0;
        stream >> number;
        return number;
    }

    /// An offset into `text_`. The added brace and the padding count as its end.
    std::size_t place_of(const char* pointer) const {
        assert(pointer >= padded_.data() && pointer <= padded_.data() + padded_.size());
        return std::min(static_cast<std::size_t>(pointer - padded_.data()), text_.size());
    }

    std::size_t place_of_error() {
        const char* token = nullptr;
        const bool known = document_.current_location().get(token) == simdjson::SUCCESS;
        return known ? place_of(token) : text_.size();
    }

    /// simdjson has one error for a missing key, colon and comma. The token before tells which.
    [[noreturn]] void fail_between_fields(std::size_t place) const {
        assert(place > 0 && "the root's brace comes first");
        const char before = text_[text_.find_last_not_of(json_space, place - 1)];
        if (before == '{' || before == ',') {
            fail({place, "a key in double quotes"});
        }
        fail({place, before == '"' && place != after_value_ ? "a colon" : "a comma or }"});
    }

    [[noreturn]] void fail(const SyntaxFault& fault) const {
        assert(fault.place <= text_.size());
        const std::string_view before = text_.substr(0, fault.place);
        const std::string_view rest = text_.substr(fault.place, 20);
        const std::string_view found = rest.substr(0, rest.find_first_of("\r\n", 1));
        throw Broken("is not valid JSON: at line " +
                     std::to_string(std::count(before.begin(), before.end(), '\n') + 1) +
                     ", column " + std::to_string(fault.place - before.rfind('\n')) +
                     ", expected " + std::string(fault.expected) + " but found " +
                     (rest.empty() ? "the end" : in_quotes(found)));
    }

    std::string padded_;
    std::string_view text_;  ///< `padded_` without what was added to it.
    std::size_t depth_limit_;
    ondemand::parser parser_;
    ondemand::document document_;
    std::vector<OpenContainer> open_;
    std::size_t after_value_ = 0;  ///< The place of the token after the latest value's first token.
    ParsedJson parsed_;
};

}  // namespace

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }

ParsedJson parse_json(std::string text, std::size_t depth_limit) {
    if (!is_utf8(text)) {
        throw Broken("is not UTF-8 text, as glTF must be");
    }
    replace_lone_surrogates(text);
    return Flattener(std::move(text), depth_limit).run();
}

}  // namespace orrery::gltf
