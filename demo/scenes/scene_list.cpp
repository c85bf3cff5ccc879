#include "scenes/scene_list.hpp"

#include "scenes/arm.hpp"
#include "scenes/crowd/crowd.hpp"
#include "scenes/figure/figure.hpp"
#include "scenes/galaxy/galaxy.hpp"
#include "scenes/solar.hpp"
#include "scenes/tank.hpp"
#include "scenes/true_scale.hpp"
#include "scenes/viewer/viewer.hpp"

#include <array>
#include <stdexcept>
#include <string>

namespace demo {
namespace {

template <class Kind>
std::unique_ptr<Scene> make(const Settings& settings) {
    return std::make_unique<Kind>(settings);
}

constexpr std::array scene_entries{
    SceneEntry{"galaxy",
               "Stars, their planets and their moons.",
               make<Galaxy>,
               {.noun = "bodies", .usual = 50'000, .most = 4'000'000}},
    SceneEntry{"solar", "Unscaled pivots carry the distances.", make<Solar>},
    SceneEntry{"true-scale", "A hand 150 million km from the sun.", make<TrueScale>},
    SceneEntry{"tank", "Hull, turret, barrel, muzzle, shell.", make<Tank>},
    SceneEntry{"arm", "World = parent's world * local.", make<Arm>},
    SceneEntry{"crowd",
               "A town square that you can play with.",
               make<Crowd>,
               {.noun = "figures", .usual = 4'000, .most = 100'000},
               false,
               true,
               set_piece_names},
    SceneEntry{"figure", "Clips, then IK, then your own turns.", make<Figure>},
    SceneEntry{"model",
               "A glTF model, skinned on the GPU. Drop yours here.",
               make<Viewer>,
               {.noun = "copies", .usual = 1, .most = 100'000},
               true},
};

}  // namespace

std::span<const SceneEntry> scene_list() { return scene_entries; }

const SceneEntry& find_scene(std::string_view name) {
    std::string names;
    for (const SceneEntry& entry : scene_entries) {
        if (name == entry.name) {
            return entry;
        }
        names += (names.empty() ? "" : ", ") + std::string(entry.name);
    }
    throw std::runtime_error("there is no scene named '" + std::string(name) + "': choose from " +
                             names);
}

const SceneEntry& file_scene() { return find_scene("model"); }

void check_settings(const SceneEntry& entry, const Settings& settings) {
    const std::string scene = "the " + std::string(entry.name) + " scene";
    if (entry.count.noun != nullptr && settings.count > entry.count.most) {
        throw std::runtime_error(scene + " holds at most " + std::to_string(entry.count.most) +
                                 " " + entry.count.noun);
    }
}

std::unique_ptr<Scene> make_scene(const SceneEntry& entry, Settings settings) {
    check_settings(entry, settings);
    if (settings.count == 0) {
        settings.count = entry.count.usual;
    }
    return entry.make(settings);
}

}  // namespace demo
