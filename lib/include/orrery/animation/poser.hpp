// A frame of many rigs, skins and views.
//
//     orrery::advance(rigs, scene, 1.0 / 60);
//     scene.update();
//     const orrery::PaletteRequest requests[] = {
//         {&knights, body, in_view, orrery::matrix_buffer(bodies)},
//         {&knights, sword, in_view, orrery::matrix_buffer(swords)},
//         {&knights, body, in_light, orrery::matrix_buffer(shadows)},
//         {&foxes, fur, foxes_in_view, orrery::matrix_buffer(furs)}};
//     poser.write(scene, requests);

#pragma once

#include <orrery/allocator.hpp>
#include <orrery/animation/report.hpp>
#include <orrery/animation/rig.hpp>
#include <orrery/detail/export.hpp>
#include <orrery/detail/owned.hpp>

#include <span>

namespace orrery {

namespace detail {
class PoserSpace;
}  // namespace detail

/// The arguments of one `Rig::write_palettes`.
struct PaletteRequest {
    const Rig* rig = nullptr;
    Skin skin{};
    std::span<const Instance> instances{};
    MatrixBuffer out{};
    PaletteView view{};
};

/// Writes all the palettes of a frame at once. Keep it from frame to frame: it allocates only for
/// more requests or palettes than it has had. It keeps nothing else, so a rollback needs no copy.
class Poser {
public:
    Poser() = default;

    /// Allocates nothing yet. A null `allocator` is the C++ heap.
    explicit Poser(Allocator* allocator) : space_(allocator) {}

    /// Gives the bits of `Rig::write_palettes` for each request, in one parallel step. An instance
    /// is posed once for each `view` that it is asked for in, for up to 8 palettes. All or
    /// nothing: it fails as that call does, or on a null rig, and `Status::index` is the request.
    ///
    /// For the scene and the rigs it is a const call. Calls that overlap need a poser each.
    ORRERY_ANIMATION_API Status write(const Hierarchy& scene,
                                      std::span<const PaletteRequest> requests) noexcept;

private:
    detail::Owned<detail::PoserSpace> space_;
};

/// `Rig::advance` for each of `rigs`, in one parallel step, so that small rigs get threads too.
/// `reports` is empty, or has one for each rig. If a rig is null, or has instances and repeats,
/// none is advanced, and `Status::index` is its position.
ORRERY_ANIMATION_API Status advance(std::span<Rig* const> rigs, Hierarchy& scene, double seconds,
                                    std::span<AdvanceReport> reports = {}) noexcept;

}  // namespace orrery
