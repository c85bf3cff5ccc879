#include "gltf/json_syntax.hpp"

#include "gltf/faults.hpp"
#include "gltf/text.hpp"

#include <algorithm>

namespace orrery::gltf {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

class SyntaxReview {
public:
    explicit SyntaxReview(std::string_view text) : text_(text) {}

    std::string run() {
        do {
            if (!open_container()) {
                close_containers();
            }
            if (closers_.ends_with('}')) {
                key();
            }
        } while (!closers_.empty());
        if (skip_space() < text_.size()) {
            expected("the end of the file");
        }
        return widened_.append(text_.substr(copied_));
    }

private:
    [[noreturn]] void expected(const std::string& what) const {
        const std::string_view before = text_.substr(0, place_);
        const std::string_view rest = text_.substr(place_, 20);
        const std::string_view found = rest.substr(0, rest.find_first_of("\r\n", 1));
        throw Broken("is not valid JSON: at line " +
                     std::to_string(std::count(before.begin(), before.end(), '\n') + 1) +
                     ", column " + std::to_string(place_ - before.rfind('\n')) + ", expected " +
                     what + " but found " + (rest.empty() ? "the end" : in_quotes(found)));
    }

    /// Passes over any of `characters`, and counts them.
    std::size_t skip(std::string_view characters) {
        const std::size_t start = place_;
        place_ = std::min(text_.find_first_not_of(characters, place_), text_.size());
        return place_ - start;
    }

    std::size_t skip_space() {
        skip(" \t\r\n");
        return place_;
    }

    bool take(std::string_view word) {
        const bool found = text_.substr(place_).starts_with(word);
        place_ += found ? word.size() : 0;
        return found;
    }

    bool take_one_of(std::string_view characters) {
        const bool found =
            place_ < text_.size() && characters.find(text_[place_]) != std::string_view::npos;
        place_ += found ? 1 : 0;
        return found;
    }

    /// Reads a whole value and gives false, or the start of a container that has one and true.
    bool open_container() {
        skip_space();
        if (take_one_of("{[")) {
            const std::string_view closer = text_[place_ - 1] == '{' ? "}" : "]";
            skip_space();
            const bool empty = take(closer);
            closers_ += empty ? "" : closer;
            return !empty;
        }
        if (take("\"")) {
            rest_of_string();
        } else if (!take("true") && !take("false") && !take("null")) {
            number();
        }
        return false;
    }

    /// Reads on to the next value of any open container.
    void close_containers() {
        for (; !closers_.empty(); closers_.pop_back()) {
            skip_space();
            if (take(",")) {
                return;
            }
            if (!take({&closers_.back(), 1})) {
                expected(std::string("a comma or ") + closers_.back());
            }
        }
    }

    void key() {
        skip_space();
        if (!take("\"")) {
            expected("a key in double quotes");
        }
        rest_of_string();
        skip_space();
        if (!take(":")) {
            expected("a colon");
        }
    }

    void rest_of_string() {
        while (!take("\"")) {
            if (place_ == text_.size() || static_cast<unsigned char>(text_[place_]) < ' ') {
                expected("a closing quotation mark");
            }
            if (text_[place_++] == '\\' && !take_one_of("\"\\/bfnrtu")) {
                expected("an escape after the backslash");
            }
        }
    }

    void digits(const char* what) {
        if (skip(decimal_digits) == 0) {
            expected(what);
        }
    }

    void number() {
        take("-");
        const std::size_t start = place_;
        if (!take("0")) {
            digits("a value");
        }
        const std::size_t integer_end = place_;
        if (take(".")) {
            digits("a digit");
        }
        if (take_one_of("eE")) {
            take_one_of("+-");
            digits("a digit");
        }
        constexpr std::size_t digits_that_always_fit = 18;
        if (place_ == integer_end && place_ - start > digits_that_always_fit) {
            widened_.append(text_.substr(copied_, place_ - copied_)).append(".0");
            copied_ = place_;
        }
    }

    std::string_view text_;
    std::size_t place_ = 0;
    std::string closers_;  ///< The bracket that ends each open container.
    std::string widened_;  ///< The result, as far as `copied_`.
    std::size_t copied_ = 0;
};

}  // namespace

std::string review_json(std::string_view text) { return SyntaxReview(text).run(); }

}  // namespace orrery::gltf
