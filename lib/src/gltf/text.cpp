#include "gltf/text.hpp"

#include <bit>
#include <cassert>

namespace orrery::gltf {
namespace {

constexpr char32_t replacement_character = 0xFFFD;

bool is_surrogate(char32_t code) { return code >= 0xD800 && code < 0xE000; }

/// Takes a UTF-8 character from the front of `text`, or else one byte as Latin-1.
char32_t take_character(std::string_view& text) {
    assert(!text.empty());
    const auto lead = static_cast<unsigned char>(text.front());
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length >= 2 && length <= 4 && length <= text.size()) {
        char32_t code = lead & (0x7FU >> length);
        bool continues = true;
        for (const char next : text.substr(1, length - 1)) {
            continues = continues && (next & 0xC0) == 0x80;
            code = code << 6 | static_cast<char32_t>(next & 0x3F);
        }
        constexpr char32_t least[] = {0x80, 0x800, 0x10000};
        if (continues && code >= least[length - 2] && code <= 0x10FFFF && !is_surrogate(code)) {
            text.remove_prefix(length);
            return code;
        }
    }
    text.remove_prefix(1);
    return lead;
}

void append_utf8(std::string& text, char32_t code) {
    assert(code <= 0x10FFFF && !is_surrogate(code));
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    const int followers = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>(0xFF80U >> followers | code >> 6 * followers);
    for (int follower = followers - 1; follower >= 0; --follower) {
        text += static_cast<char>(0x80 | (code >> 6 * follower & 0x3F));
    }
}

bool steers_display(char32_t code) {
    const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    const bool breaks_or_reorders =
        (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return control || breaks_or_reorders;
}

}  // namespace

std::string repair_utf8(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        append_utf8(result, take_character(text));
    }
    return result;
}

std::string from_utf16(std::string_view text, bool big_endian) {
    const auto unit = [&](std::size_t place) -> char32_t {
        if (place + 1 >= text.size()) {
            return replacement_character;
        }
        const auto first = static_cast<unsigned char>(text[place]);
        const auto second = static_cast<unsigned char>(text[place + 1]);
        return static_cast<char32_t>(big_endian ? first << 8 | second : second << 8 | first);
    };
    std::string result;
    for (std::size_t place = 0; place < text.size(); place += 2) {
        char32_t code = unit(place);
        if ((code & 0xFC00) == 0xD800 && (unit(place + 2) & 0xFC00) == 0xDC00) {
            place += 2;
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit(place) & 0x3FF));
        }
        append_utf8(result, is_surrogate(code) ? replacement_character : code);
    }
    return result;
}

std::string plain_text(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const char32_t code = take_character(text);
        if (steers_display(code)) {
            result += "\\u";
            for (int shift = 12; shift >= 0; shift -= 4) {
                result += "0123456789ABCDEF"[code >> shift & 0xF];
            }
        } else {
            append_utf8(result, code);
        }
    }
    return result;
}

std::string plain_path(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return plain_text(as_text(std::as_bytes(std::span(text))));
}

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 120;
    std::string_view rest = text;
    for (std::size_t count = 0; count < longest && !rest.empty(); ++count) {
        take_character(rest);
    }
    text.remove_suffix(rest.size());
    return '"' + plain_text(text) + (rest.empty() ? "\"" : "...\"");
}

}  // namespace orrery::gltf
