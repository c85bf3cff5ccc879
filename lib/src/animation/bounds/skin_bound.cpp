// `skin_bound`. A skinned vertex is an average of the places that its joints give it, so a box that
// holds each joint's vertices as if they followed it alone holds the mesh. Those vertices are put
// in a ball, and each ball is carried up to the root through the ranges of the joints' locals.
#include <orrery/animation/skin_bound.hpp>

#include "animation/assets/assets.hpp"
#include "animation/assets/clip_data.hpp"
#include "animation/assets/fit.hpp"
#include "animation/assets/skeleton_data.hpp"
#include "animation/assets/skin_data.hpp"
#include "animation/bounds/local_range.hpp"

#include <string>
#include <vector>

namespace orrery::detail {
namespace {

/// Without blends a clip is cut into slices of time, within which each joint moves little.
constexpr double slices_per_second = 120, fewest_slices = 64, most_slices = 16'384;

/// What a product with an inverse bind may lose in float, as a share of its terms.
constexpr double bind_rounding = 1e-6;

/// The vertices that follow a joint, in its own space.
struct JointBall {
    std::uint32_t joint;
    Ball ball;
};

template <class Asset>
void check_fit(const Asset& asset, std::size_t joints, const Skeleton& skeleton,
               const std::string& name) {
    if (!names_fit(asset, skeleton)) {
        fail_build(name + describe(Error::wrong_skeleton));
    }
    if (joints > skeleton.joint_count()) {
        fail_build(name + "it has a joint that the skeleton lacks");
    }
}

const char* fault_of_vertex(const SkinnedVertices& part, std::size_t vertex, std::size_t entries) {
    if (!all_finite(part.positions[vertex])) {
        return "its position is not finite";
    }
    for (std::size_t i = 0; i < 4 && part.joints.size() != 0; ++i) {
        const float weight = part.weights[vertex][i];
        if (!finite(weight) || weight < 0) {
            return "a weight is negative or not finite";
        }
        if (weight > 0 && part.joints[vertex][i] >= entries) {
            return "one of its joints is not an entry of the skin";
        }
    }
    return nullptr;
}

void check_mesh(std::span<const SkinnedVertices> mesh, std::size_t entries) {
    for (std::size_t i = 0; i < mesh.size(); ++i) {
        const SkinnedVertices& part = mesh[i];
        const std::string name = "part " + std::to_string(i);
        const bool rigid = part.joints.size() == 0;
        if (part.joints.size() != part.weights.size() ||
            (!rigid && part.joints.size() != part.positions.size())) {
            fail_build(name + ": its positions, joints and weights differ in number");
        }
        if (rigid && part.positions.size() != 0 && part.rigid_entry >= entries) {
            fail_build(name + ": its rigid entry is not in the skin");
        }
        for (std::size_t vertex = 0; vertex < part.positions.size(); ++vertex) {
            if (const char* fault = fault_of_vertex(part, vertex, entries)) {
                fail_build(name + ", vertex " + std::to_string(vertex) + ": " + fault);
            }
        }
    }
}

/// Calls `visit(entry, position)` for each entry that moves each vertex.
template <class Visit>
void for_each_influence(std::span<const SkinnedVertices> mesh, Visit visit) {
    for (const SkinnedVertices& part : mesh) {
        for (std::size_t vertex = 0; vertex < part.positions.size(); ++vertex) {
            const auto& [x, y, z] = part.positions[vertex];
            if (part.joints.size() == 0) {
                visit(part.rigid_entry, Double3{x, y, z});
                continue;
            }
            for (std::size_t i = 0; i < 4; ++i) {
                if (part.weights[vertex][i] > 0) {
                    visit(part.joints[vertex][i], Double3{x, y, z});
                }
            }
        }
    }
}

std::vector<JointBall> balls_of(const Skin& skin, std::span<const SkinnedVertices> mesh) {
    struct Entry {
        Affine inverse_bind;
        VectorRange box{};
        double radius = -1;
    };
    std::vector<Entry> entries;
    for (std::size_t entry = 0; entry < skin.joint_count(); ++entry) {
        entries.push_back({widen(to_columns(Assets::data(skin)->inverse_binds[entry]))});
    }
    for_each_influence(mesh, [&](std::size_t entry, const Double3& position) {
        entries[entry].box.include(entries[entry].inverse_bind * position);
    });
    for_each_influence(mesh, [&](std::size_t entry, const Double3& position) {
        auto& [bind, box, radius] = entries[entry];
        const auto& [x, y, z] = bind.basis.axes;
        const double terms = length(x * position.x) + length(y * position.y) +
                             length(z * position.z) + length(bind.position);
        radius = std::max(radius, length(bind * position - box.middle()) + bind_rounding * terms);
    });
    std::vector<JointBall> balls;
    for (std::size_t entry = 0; entry < entries.size(); ++entry) {
        if (entries[entry].radius >= 0) {
            balls.push_back(
                {skin.joints()[entry], {entries[entry].box.middle(), entries[entry].radius}});
        }
    }
    return balls;
}

/// A box that grows to hold the balls in more and more poses.
class PoseBox {
public:
    PoseBox(const SkeletonData& skeleton, std::vector<JointBall> balls)
        : parents_(skeleton.parents), balls_(std::move(balls)) {
        for (std::size_t joint = 0; joint < parents_.size(); ++joint) {
            const Basis* const remainder = skeleton.remainder_of(static_cast<std::uint32_t>(joint));
            rest_.emplace_back(skeleton.rest_local(joint),
                               remainder != nullptr ? *remainder : Basis{});
        }
        include(rest_);
    }

    void include_clip(const Clip& clip) {
        const std::vector<Track> tracks = unpack_tracks(content_of(clip));
        const double duration = clip.duration();
        const double wanted = std::clamp(duration * slices_per_second, fewest_slices, most_slices);
        const auto slices = static_cast<int>(duration == 0 ? 1 : wanted);
        const auto start_of = [&](int slice) {
            return slice == slices ? duration : duration * slice / slices;
        };
        std::vector<LocalRange> locals = rest_;
        for (int slice = 0; slice < slices; ++slice) {
            for (const Track& track : tracks) {
                const TrackSpan span{&track, start_of(slice), start_of(slice + 1)};
                locals[track.joint].set(track.property, {&span, 1}, false);
            }
            include(locals);
        }
    }

    void include_blends(std::span<const Clip> clips) {
        std::vector<std::vector<Track>> tracks;
        std::vector<TrackSpan> averaged, added;
        for (const Clip& clip : clips) {
            for (const Track& track : tracks.emplace_back(unpack_tracks(content_of(clip)))) {
                (clip.is_additive() ? added : averaged).push_back({&track, 0, clip.duration()});
            }
        }
        const auto by_target = [](const TrackSpan& a, const TrackSpan& b) {
            return std::pair(a.track->joint, a.track->property) <
                   std::pair(b.track->joint, b.track->property);
        };
        std::stable_sort(averaged.begin(), averaged.end(), by_target);

        std::vector<LocalRange> locals = rest_;
        for (auto first = averaged.begin(); first != averaged.end();) {
            const auto end = std::upper_bound(first, averaged.end(), *first, by_target);
            locals[first->track->joint].set(first->track->property, {first, end}, true);
            first = end;
        }
        for (const TrackSpan& span : added) {
            locals[span.track->joint].add(span);
        }
        include(locals);
    }

    PlainBox result() const {
        // Outwards by more than narrowing can round, and than weights that are floats can miss 1.
        const double margin = 1e-6 * std::max(largest(box_.low), largest(box_.high));
        const Double3 margins{margin, margin, margin};
        const PlainBox box{narrow(box_.low - margins), narrow(box_.high + margins)};
        fail_unless(!overflowed_ && finite(box.min) && finite(box.max),
                    "the box is too large for floats");
        return box;
    }

private:
    void include(std::span<const LocalRange> locals) {
        for (auto [joint, ball] : balls_) {
            for (; joint != no_parent; joint = parents_[joint]) {
                ball = locals[joint].carry(ball);
            }
            overflowed_ = overflowed_ || !finite(ball.centre) || !finite(ball.radius);
            const Double3 reach{ball.radius, ball.radius, ball.radius};
            box_.include(ball.centre - reach);
            box_.include(ball.centre + reach);
        }
    }

    std::span<const std::uint32_t> parents_;
    std::vector<JointBall> balls_;
    std::vector<LocalRange> rest_;
    VectorRange box_;
    bool overflowed_ = false;
};

}  // namespace

Result<PlainBox> make_skin_bound(const Skeleton& skeleton, const Skin& skin,
                                 std::span<const SkinnedVertices> mesh, std::span<const Clip> clips,
                                 const SkinBoundOptions& options) noexcept {
    return build_asset<PlainBox>({&skeleton, &skin}, [&] {
        check_fit(skin, skin.joint_count() != 0 ? Assets::data(skin)->joints_needed : 0, skeleton,
                  "the skin: ");
        for (std::size_t i = 0; i < clips.size(); ++i) {
            const std::string name = "clip " + std::to_string(i) + ": ";
            Assets::need(clips[i]);
            check_fit(clips[i], clips[i].joint_count(), skeleton, name);
            if (clips[i].is_additive() && !options.blends) {
                fail_build(name + "it is additive, and so plays only in blends");
            }
        }
        check_mesh(mesh, skin.joint_count());
        std::vector<JointBall> balls = balls_of(skin, mesh);
        fail_unless(!balls.empty(), "no vertex follows a joint");
        PoseBox box(*Assets::data(skeleton), std::move(balls));
        if (options.blends) {
            box.include_blends(clips);
        } else {
            for (const Clip& clip : clips) {
                box.include_clip(clip);
            }
        }
        return box.result();
    });
}

}  // namespace orrery::detail
