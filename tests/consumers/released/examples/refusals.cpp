// The two ways to learn that a call was refused: its status, and the handler.
#include "expect.hpp"

#include <orrery/orrery.hpp>

#include <atomic>
#include <cstdio>

int main() {
    std::atomic<int> refusals = 0;
    const auto handler = [&refusals](const orrery::Refusal& refusal) {
        std::fprintf(stderr, "%s: %s\n", refusal.call, refusal.status.message());
        ++refusals;
    };
    orrery::Hierarchy scene({.handler = handler});

    const orrery::Node tank = scene.create();
    const orrery::Node turret = scene.create(tank);

    const orrery::Status status = scene.set_parent(tank, turret);
    if (!status) {
        std::printf("%s\n", status.message());  // status.error is orrery::Error::cycle
    }

    expect(status.error == orrery::Error::cycle, "the cause is a cycle");
    expect(!scene.parent(tank), "the tank is still a root");
    expect(refusals == 1, "the handler was told once");
}
