#pragma once

#include <iosfwd>
#include <span>

namespace demo {

/// All of `orrery-demo`. `arguments` start with the program's name. Returns the exit status.
int run(std::span<const char* const> arguments, std::ostream& out, std::ostream& errors);

}  // namespace demo
