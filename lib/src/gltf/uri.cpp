#include "gltf/uri.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <span>

namespace orrery::gltf {
namespace {

bool equals_ignoring_case(std::string_view text, std::string_view lower_case) {
    const auto same = [](char character, char wanted) {
        return (character >= 'A' && character <= 'Z' ? character + 'a' - 'A' : character) == wanted;
    };
    return std::equal(text.begin(), text.end(), lower_case.begin(), lower_case.end(), same);
}

constexpr std::uint8_t not_base64 = 0xFF;

constexpr std::array<std::uint8_t, 256> base64_values = [] {
    std::array<std::uint8_t, 256> values{};
    values.fill(not_base64);
    std::uint8_t value = 0;
    for (const char digit :
         std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")) {
        values[static_cast<unsigned char>(digit)] = value++;
    }
    return values;
}();

std::optional<std::vector<std::byte>> decode_base64(std::string_view text) {
    text = text.substr(0, text.find_last_not_of("= \r\n") + 1);
    std::vector<std::byte> bytes;
    bytes.reserve(text.size() / 4 * 3 + 2);
    std::uint32_t bits = 0;
    int bit_count = 0;
    for (const char digit : text) {
        const std::uint8_t value = base64_values[static_cast<unsigned char>(digit)];
        if (value == not_base64) {
            // Encoders made for mail break their lines.
            if (digit == '\n' || digit == '\r') {
                continue;
            }
            return std::nullopt;
        }
        bits = bits << 6 | value;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes.push_back(static_cast<std::byte>(bits >> bit_count & 0xFF));
        }
    }
    return bytes;
}

}  // namespace

bool is_data_uri(std::string_view uri) { return equals_ignoring_case(uri.substr(0, 5), "data:"); }

std::optional<std::vector<std::byte>> decode_data_uri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) {
        return std::nullopt;
    }
    const std::string_view type = uri.substr(0, comma);
    const std::string content = decode_percents(uri.substr(comma + 1));
    if (equals_ignoring_case(type.substr(type.rfind(';') + 1), "base64")) {
        return decode_base64(content);
    }
    const auto bytes = std::as_bytes(std::span(content));
    return std::vector(bytes.begin(), bytes.end());
}

bool is_url(std::string_view uri) {
    const std::size_t scheme_end =
        uri.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.");
    const bool has_scheme =
        scheme_end != std::string_view::npos && scheme_end > 1 && uri[scheme_end] == ':';
    return has_scheme || uri.starts_with("//");
}

std::string decode_percents(std::string_view uri) {
    std::string result;
    result.reserve(uri.size());
    for (std::size_t place = 0; place < uri.size(); ++place) {
        if (uri[place] == '%' && place + 2 < uri.size()) {
            const char* digits = uri.data() + place + 1;
            std::uint8_t value = 0;
            if (std::from_chars(digits, digits + 2, value, 16).ptr == digits + 2) {
                result += static_cast<char>(value);
                place += 2;
                continue;
            }
        }
        result += uri[place];
    }
    return result;
}

}  // namespace orrery::gltf
