// An ECS that keeps its own transforms, and has a forest turn them into worlds.
#include "expect.hpp"

#include <orrery/forest.hpp>

#include <cstdint>
#include <cstdio>
#include <vector>

struct Entity {
    int health = 100;
    glm::quat rotation{1.0F, glm::vec3(0.0F)};
    glm::vec3 position{0.0F};
    glm::vec3 size{1.0F};
};

int main() {
    // A muzzle on a turret on a tank.
    std::vector<Entity> entities{
        {.position = {0, 0, -3}}, {.position = {10, 0, 0}}, {.position = {0, 1, 0}}};
    std::vector<glm::mat4> worlds(entities.size());

    const std::vector<std::uint32_t> parents{2, orrery::no_parent, 1};
    const orrery::Result<orrery::Forest> forest = orrery::Forest::create(parents);
    if (!forest) {
        std::printf("%s\n", forest.message().c_str());  // names the entry, as for a cycle
    }

    entities[2].rotation = glm::angleAxis(glm::radians(90.0F), glm::vec3(0, 1, 0));
    forest->compose({entities, &Entity::position}, {entities, &Entity::rotation},
                    {entities, &Entity::size}, orrery::matrix_buffer(worlds));

    expect_at("The muzzle", glm::vec3(worlds[0][3]), {7, 1, 0});
}
