#include "pose/command_line.hpp"

#include <iostream>

int main(int argc, char** argv) {
    std::ios::sync_with_stdio(false);
    return pose::run({argv, static_cast<std::size_t>(argc)}, std::cout, std::cerr);
}
