#include "gltf/json_tokens.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

namespace orrery::gltf {
namespace {

constexpr std::size_t unicode_escape_size = 6;

/// The UTF-16 code unit of the `\u` escape at `place`, if a whole one is there.
std::optional<unsigned> escaped_unit(std::string_view text, std::size_t place) {
    const std::string_view escape = text.substr(place, unicode_escape_size);
    if (escape.size() != unicode_escape_size || !escape.starts_with("\\u")) {
        return std::nullopt;
    }
    unsigned unit = 0;
    const char* end = escape.data() + escape.size();
    const bool whole = std::from_chars(escape.data() + 2, end, unit, 16).ptr == end;
    return whole ? std::optional(unit) : std::nullopt;
}

bool is_one_of(std::string_view characters, std::string_view text, std::size_t place) {
    return place < text.size() && characters.find(text[place]) != std::string_view::npos;
}

}  // namespace

void replace_lone_surrogates(std::string& text) {
    const auto half_at = [&](std::size_t place) {
        return escaped_unit(text, place).value_or(0) & 0xFC00U;
    };
    // The step of 2 passes over the escaped character, which may be a backslash.
    for (std::size_t place = text.find('\\'); place != std::string::npos;
         place = text.find('\\', place + 2)) {
        const unsigned half = half_at(place);
        if (half == 0xD800 && half_at(place + unicode_escape_size) == 0xDC00) {
            place += unicode_escape_size;
        } else if (half == 0xD800 || half == 0xDC00) {
            text.replace(place, unicode_escape_size, "\\uFFFD");
        }
    }
}

bool is_json_number(std::string_view token) {
    std::size_t place = 0;
    const auto take = [&](std::string_view characters) {
        const bool found = is_one_of(characters, token, place);
        place += found ? 1 : 0;
        return found;
    };
    const auto take_digits = [&] {
        const std::size_t start = place;
        place = std::min(token.find_first_not_of("0123456789", place), token.size());
        return place > start;
    };
    take("-");
    bool valid = (take("0") || take_digits()) && (!take(".") || take_digits());
    if (valid && take("eE")) {
        take("+-");
        valid = take_digits();
    }
    return valid && place == token.size();
}

SyntaxFault find_string_fault(std::string_view text, std::size_t start) {
    bool inside = false;
    for (std::size_t place = start; place < text.size(); ++place) {
        if (text[place] == '"') {
            inside = !inside;
            // After a lost quotation mark, the next string's opening mark seems to close one.
            const std::size_t next = text.find_first_not_of(json_space, place + 1);
            if (!inside && next < text.size() && !is_one_of(",:]}", text, next)) {
                return {next, "a comma, a colon or a closing bracket"};
            }
        } else if (inside && static_cast<unsigned char>(text[place]) < ' ') {
            return {place, "a closing quotation mark"};
        } else if (inside && text[place] == '\\') {
            if (!is_one_of("\"\\/bfnrt", text, place + 1) && !escaped_unit(text, place)) {
                return {place + 1, "an escape after the backslash"};
            }
            ++place;
        }
    }
    return {text.size(), "a closing quotation mark"};
}

}  // namespace orrery::gltf
