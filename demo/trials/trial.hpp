#pragma once

#include "baselines/contender.hpp"
#include "framework/view.hpp"

#include <cstddef>
#include <memory>
#include <string>

namespace demo {

/// A scene built twice over: on Orrery, and as a plain loop. After `follow`, the two write the same
/// matrices in each frame from their `start` on. The scene itself is only read.
class Trial {
public:
    /// The work of each frame in a round.
    struct Work {
        /// Such as "4,000 figures". Rounds with the same one are pooled.
        std::string summary{};
        const char* noun = "nodes";        ///< What is posed.
        std::size_t fixed_nodes = 0;       ///< Those that are posed whatever is in view.
        std::size_t nodes_if_visible = 0;  ///< And for each thing in view.
        int frames = 1;                    ///< How many to time, to cover whole ticks.
        const char* shortcut = "";         ///< Of the baselines: why their matrices differ.
    };

    Trial() = default;
    virtual ~Trial() = default;
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;

    /// Sets the next round up to be like the scene as it is now, seen through `view`.
    virtual Work follow(const View& view) = 0;

    std::unique_ptr<Contender> orrery;
    std::unique_ptr<Contender> plain;
};

/// How far two frames' outputs are apart.
struct Disagreement {
    std::size_t culled_by_one = 0;  ///< Things that only one of them has in view.

    /// Of the other things, the greatest difference in an entry of a matrix. It is a share of the
    /// greatest entry of its kind, axis or translation.
    double entries = 0;
};

Disagreement disagreement(const FrameOutput& one, const FrameOutput& other);

/// For `orrery::cull`, from the baselines' form of `View::cull_view().view_projection`.
orrery::CullView cull_view_of(const bench::Matrix& view_projection,
                              std::optional<float> fraction = {});
bench::Matrix plain_matrix(const glm::mat4& matrix);
bench::Local plain_local(const orrery::Transform& local);

/// A buffer for Orrery to write, in the form that the baselines do.
inline orrery::MatrixBuffer rows_buffer(std::span<bench::Rows> matrices) {
    return {.bytes = std::as_writable_bytes(matrices), .format = orrery::MatrixFormat::rows_3x4};
}

/// Such as "2,000 figures".
std::string with_count(std::size_t count, const char* noun);

}  // namespace demo
