#pragma once

#include "gltf/json.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::gltf {

/// Collects what a load leaves out or puts right, in a bounded number of lines.
class Warnings {
public:
    /// Elements with the same `predicate` share a line, which names the first.
    void add(const Json& element, std::string_view predicate) {
        add(element, predicate, predicate);
    }

    /// Elements of the same `kind` share a line, which has the first one's `predicate`.
    void add(const Json& element, std::string_view predicate, std::string_view kind);

    /// `cause` says why `what` is left out. Several with the same cause share a line.
    void add_loss(const Json& what, std::string_view cause);

    /// Each starts with the name of the file.
    std::vector<std::string> lines(const std::string& file) const;

private:
    struct Line {
        std::string subject;
        std::string predicate;
        std::string kind;
        std::size_t others = 0;
    };

    std::vector<Line> lines_;
    std::size_t unlisted_ = 0;
};

}  // namespace orrery::gltf
