#include "gltf/text.hpp"

#include <cstdio>

namespace orrery::gltf {
namespace {

/// The characters from `first` to `last`, which differ only in their last byte.
struct Steering {
    std::string_view first, last;
    unsigned code;  ///< That of the first.
};

using namespace std::string_view_literals;

// NOLINTBEGIN(misc-misleading-bidirectional): they are escaped, and are what is looked for
constexpr Steering steering[] = {{"\0"sv, "\x1F", 0},
                                 {"\x7F", "\x7F", 0x7F},
                                 {"\xC2\x80", "\xC2\x9F", 0x80},
                                 {"\xE2\x80\xA8", "\xE2\x80\xAE", 0x2028},
                                 {"\xE2\x81\xA6", "\xE2\x81\xA9", 0x2066}};
// NOLINTEND(misc-misleading-bidirectional)

}  // namespace

std::string plain_text(std::string_view text) {
    const bool is_text = is_utf8(text);
    std::string result;
    for (std::size_t taken = 0; !text.empty(); text.remove_prefix(taken)) {
        char spelt[8] = {text.front()};
        taken = 1;
        if (!is_text && (text.front() & 0x80) != 0) {
            std::snprintf(spelt, sizeof spelt, "\\x%02X", text.front() & 0xFFU);
        }
        for (const auto& [first, last, code] : steering) {
            if (const std::string_view start = text.substr(0, first.size());
                start.size() == first.size() && first <= start && start <= last) {
                std::snprintf(
                    spelt, sizeof spelt, "\\u%04X",
                    (code + static_cast<unsigned>(start.back() - first.back())) & 0xFFFFU);
                taken = first.size();
            }
        }
        result += spelt;
    }
    return result;
}

std::string plain_path(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return plain_text(as_text(std::as_bytes(std::span(text))));
}

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 120;
    std::size_t end = 0;
    for (std::size_t characters = 0; end < text.size(); ++end) {
        if ((text[end] & 0xC0) != 0x80 && ++characters > longest) {
            break;
        }
    }
    return '"' + plain_text(text.substr(0, end)) + (end == text.size() ? "\"" : "...\"");
}

}  // namespace orrery::gltf
