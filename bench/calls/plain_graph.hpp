// The obvious glm code for each call on a node: arrays of locals and worlds, and a dirty flag.

#pragma once

#include <orrery/transform.hpp>

#include <cstdint>
#include <glm/gtc/matrix_inverse.hpp>
#include <glm/gtc/quaternion.hpp>
#include <vector>

namespace bench {

struct PlainGraph {
    struct Entry {
        orrery::Transform local;
        int parent;
        bool dirty = true;
    };

    static glm::mat4 matrix(const orrery::Transform& local) {
        glm::mat4 m = glm::mat4_cast(local.rotation);
        m = {m[0] * local.scale.x,
             m[1] * local.scale.y,
             m[2] * local.scale.z,
             {local.translation, 1}};
        return m;
    }

    static orrery::Transform split(const glm::mat4& m) {
        const glm::vec3 scale{glm::length(m[0]), glm::length(m[1]), glm::length(m[2])};
        return {m[3], glm::quat_cast(glm::mat3(m[0] / scale.x, m[1] / scale.y, m[2] / scale.z)),
                scale};
    }

    orrery::Transform& edit(std::size_t i) {
        any_dirty = entries[i].dirty = true;
        return entries[i].local;
    }

    const Entry& entry(int i) const { return entries[static_cast<std::size_t>(i)]; }

    // NOLINTBEGIN(misc-no-recursion): as an engine would write them
    bool stale(int i) const { return i >= 0 && (entry(i).dirty || stale(entry(i).parent)); }

    glm::mat4 world(int i) const {
        return i < 0                   ? glm::mat4(1)
               : any_dirty && stale(i) ? world(entry(i).parent) * matrix(entry(i).local)
                                       : worlds[static_cast<std::size_t>(i)];
    }

    glm::quat rotation(int i) const {
        return i < 0 ? glm::identity<glm::quat>()
                     : rotation(entry(i).parent) * entry(i).local.rotation;
    }

    // NOLINTEND(misc-no-recursion)
    glm::mat4 undo(int i) const { return glm::affineInverse(world(i)); }

    /// Parents come before their children.
    void update() {
        for (std::size_t i = 0; any_dirty && i < entries.size(); ++i) {
            Entry& own = entries[i];
            own.dirty = own.dirty || (own.parent >= 0 && entry(own.parent).dirty);
            if (own.dirty) {
                worlds[i] = own.parent < 0
                                ? matrix(own.local)
                                : worlds[static_cast<std::size_t>(own.parent)] * matrix(own.local);
            }
        }
        for (std::size_t i = 0; any_dirty && i < entries.size(); ++i) {
            entries[i].dirty = false;
        }
        any_dirty = false;
    }

    std::vector<Entry> entries;
    std::vector<glm::mat4> worlds;
    bool any_dirty = true;
};

}  // namespace bench
