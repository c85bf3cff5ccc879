#include "frames/frame.hpp"

#include "peers/huge_vector.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace bench {

Case frame_case(const FrameSpec& frame, std::size_t threads) {
    Label label = frame.label;
    label.threads = threads;
    return {label, [=](GroupCache& cache) { return frame.make(cache, {.threads = threads}); },
            frame.baseline};
}

Workload checked_workload(const MakeStep& make, const MakeStep& make_reference,
                          std::size_t matrices, std::size_t frames, double tolerance) {
    const auto run_anew = [=](const MakeStep& make_step) {
        std::vector<Rows> out(matrices);
        const Step step = make_step();
        for (std::size_t frame = 1; frame <= frames; ++frame) {
            step(frame, out);
        }
        return out;
    };
    // Copies of the workload count the same frames.
    return {.frame = [step = make(), out = std::make_shared<HugeVector<Rows>>(matrices),
                      frame = std::make_shared<std::size_t>()] { step(++*frame, *out); },
            .check = [=] { require_close(run_anew(make), run_anew(make_reference), tolerance); },
            .items = matrices};
}

void require_close(std::span<const Rows> matrices, std::span<const Rows> expected,
                   double tolerance) {
    if (matrices.size() != expected.size()) {
        throw std::runtime_error("the number of matrices is wrong");
    }
    const auto part = [](std::size_t entry) { return entry % 4 == 3 ? 1U : 0U; };
    std::array<float, 2> largest{};
    for (const Rows& matrix : expected) {
        for (std::size_t entry = 0; entry < matrix.size(); ++entry) {
            largest[part(entry)] = std::max(largest[part(entry)], std::abs(matrix[entry]));
        }
    }
    for (std::size_t index = 0; index < matrices.size(); ++index) {
        for (std::size_t entry = 0; entry < matrices[index].size(); ++entry) {
            const double value = matrices[index][entry];
            const double wanted = expected[index][entry];
            if (!(std::abs(value - wanted) <= tolerance * double{largest[part(entry)]})) {
                throw std::runtime_error("entry " + std::to_string(entry) + " of matrix " +
                                         std::to_string(index) + " is " + std::to_string(value) +
                                         ", and not " + std::to_string(wanted));
            }
        }
    }
}

}  // namespace bench
