#include "app/run.hpp"

#include <iostream>

int main(int argc, char** argv) {
    return demo::run({argv, static_cast<std::size_t>(argc)}, std::cout, std::cerr);
}
