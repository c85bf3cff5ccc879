// The C++ side of compare_batches.py, which describes the work.
// Usage: orrery-batch-in-cpp NODES CALLS. Prints the nanoseconds of the fastest call.

#include <orrery/hierarchy.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int argc, char** argv) {
    if (argc != 3) {
        std::fputs("Usage: orrery-batch-in-cpp NODES CALLS\n", stderr);
        return EXIT_FAILURE;
    }
    const std::size_t count = std::strtoul(argv[1], nullptr, 10);
    const std::size_t calls = std::strtoul(argv[2], nullptr, 10);

    orrery::Hierarchy scene({.threads = 1});
    std::vector<orrery::Node> nodes(count);
    std::vector<orrery::Transform> locals[2];
    for (int side = 0; side < 2; ++side) {
        locals[side].assign(count, {.translation = {side, 0, 0}});
    }
    scene.create_many({}, std::vector(count, orrery::no_parent), locals[1], nodes);

    auto fastest = std::chrono::nanoseconds::max();
    for (std::size_t call = 0; call < calls; ++call) {
        scene.update();
        const auto start = std::chrono::steady_clock::now();
        const orrery::Status status = scene.set_locals(nodes, locals[call % 2]);
        fastest =
            std::min<std::chrono::nanoseconds>(fastest, std::chrono::steady_clock::now() - start);
        if (!status) {
            return EXIT_FAILURE;
        }
    }
    std::printf("%lld\n", static_cast<long long>(fastest.count()));
}
