#pragma once

#include <iosfwd>
#include <span>

namespace pose {

/// Runs orrery-pose. `arguments` start with the program's name. Gives its exit status: 0, or 1 for
/// a model that cannot be posed as asked, or 2 for a bad command line.
int run(std::span<const char* const> arguments, std::ostream& out, std::ostream& errors);

}  // namespace pose
