#include "gltf/warnings.hpp"

namespace orrery::gltf {

void Warnings::add(const Json& element, std::string_view predicate, std::string_view kind) {
    for (Line& line : lines_) {
        if (line.kind == kind) {
            ++line.others;
            return;
        }
    }
    constexpr std::size_t most_lines = 32;
    if (lines_.size() < most_lines) {
        lines_.push_back({element.subject(), std::string(predicate), std::string(kind)});
    } else {
        ++unlisted_;
    }
}

void Warnings::add_loss(const Json& what, std::string_view cause) {
    add(what, "is left out: " + std::string(cause));
}

std::vector<std::string> Warnings::lines(const std::string& file) const {
    std::vector<std::string> result;
    for (const Line& line : lines_) {
        result.push_back(file + ": " + line.subject + ' ' + line.predicate);
        if (line.others > 0) {
            result.back() += " (and " + std::to_string(line.others) + " more like it)";
        }
    }
    if (unlisted_ > 0) {
        result.push_back(file + ": " + std::to_string(unlisted_) + " more warnings are not listed");
    }
    return result;
}

}  // namespace orrery::gltf
