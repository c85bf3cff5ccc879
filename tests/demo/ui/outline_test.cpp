#include "ui/outline.hpp"
#include "support/catch.hpp"

#include <vector>

namespace demo {
namespace {

TEST_CASE("the outline lists the roots and the children of open nodes") {
    orrery::Hierarchy tree;
    const orrery::Node a = tree.create();
    const orrery::Node b = tree.create();
    const orrery::Node child = tree.create(a);
    const orrery::Node grandchild = tree.create(child);
    Outline outline;
    const auto rows = [&] {
        outline.refresh(tree);
        return std::vector(outline.rows().begin(), outline.rows().end());
    };
    CHECK(rows() == std::vector{a, b});
    CHECK(outline.reveal(tree, grandchild) == 2U);
    CHECK(rows() == std::vector{a, child, grandchild, b});
    outline.set_open(child, false);
    CHECK(rows() == std::vector{a, child, b});
    tree.destroy(child);
    CHECK(rows() == std::vector{a, b});
    CHECK_FALSE(outline.reveal(tree, grandchild));
}

}  // namespace
}  // namespace demo
