// A clip that is bound to another skeleton by name, has its root motion taken out, and is sampled.
#include "expect.hpp"

#include <orrery/animation.hpp>

#include <string>
#include <vector>

namespace {

/// Two joints, of which `root` is the parent of the other.
orrery::Skeleton two_joints(std::uint32_t root, const std::vector<std::string>& names,
                            float height = 1) {
    std::vector<std::uint32_t> parents(2, root);
    parents[root] = orrery::no_parent;
    std::vector<orrery::Transform> rest(2);
    rest[root].translation.y = height;
    return *orrery::Skeleton::create(parents, rest)->with_joint_names(names);
}

}  // namespace

int main() {
    const orrery::Skeleton actor = two_joints(0, {"mixamorig:Hips", "mixamorig:Tail"});
    const orrery::Skeleton hero = two_joints(1, {"Hat", "Hips"});
    std::vector<orrery::Track> tracks = {{.joint = 0, .property = orrery::Property::translation},
                                         {.joint = 1, .property = orrery::Property::scale}};
    tracks[0].add_key(0, glm::vec3(0, 1, 0));
    tracks[0].add_key(1, glm::vec3(0, 1.2F, 2));
    tracks[1].add_key(0, glm::vec3(2));
    const orrery::Clip borrowed = *orrery::Clip::create(tracks)->named_after(actor);

    const orrery::Result<orrery::Clip> bound = borrowed.bound_to(hero);
    for (const std::string& name : bound->unmatched()) {
        std::printf("the hero has no %s\n", name.c_str());
    }
    expect(bound->unmatched().size() == 1, "the tail alone is missing");

    const std::uint32_t hips = hero.find_joint("Hips").value_or(0);
    const orrery::Clip walk = *bound->with_root_motion(hero, {.joint = hips, .yaw = true});
    expect_at("the stride", walk.root_motion(0, 1).translation, {0, 0, 2});

    const orrery::Skeleton dwarf = two_joints(0, {"pelvis", "helmet"}, 0.5F);
    const orrery::NamePair pairs[] = {{"Hips", "pelvis"}, {"Hat", "helmet"}};
    const orrery::Clip for_the_dwarf = *walk.bound_to(dwarf, {.pairs = pairs});
    expect_at("the dwarf's stride", for_the_dwarf.root_motion(0, 1).translation, {0, 0, 1});

    const orrery::Clip small = *walk.compressed(hero, 0.001F);  // to a millimetre
    expect(small.has_root_motion(), "the smaller clip still walks");

    std::vector<orrery::Transform> pose = hero.rest_pose();
    walk.sample(0.5, pose);
    expect_at("the hips", pose[hips].translation, {0, 1.1, 0});
}
