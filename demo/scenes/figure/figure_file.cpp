#include "scenes/figure/figure_file.hpp"

#include "scenes/figure/figure_rig.hpp"

#include <algorithm>
#include <array>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/color_space.hpp>
#include <span>
#include <sstream>
#include <vector>

namespace demo {
namespace {

/// Text that becomes a JSON array, an item at a time.
struct JsonArray {
    template <class... Parts>
    std::size_t add(const Parts&... parts) {
        ((text << (size == 0 ? "" : ",")) << ... << parts);
        return size++;
    }
    std::string str() const { return '[' + text.str() + ']'; }

    std::ostringstream text;
    std::size_t size = 0;
};

std::string json_of(const glm::vec3& vector) {
    JsonArray array;
    array.add(vector.x, ',', vector.y, ',', vector.z);
    return array.str();
}

class FigureWriter {
public:
    std::string write() {
        const std::string nodes = write_nodes(), mesh = write_mesh();
        JsonArray clips, joints;
        for (const Gait& gait : gaits) {
            write_clip(gait.name, gait_clip(gait), clips);
        }
        write_clip("idle", idle_clip(), clips);
        while (joints.size < body::joint_count) {
            joints.add(joints.size);
        }
        const std::size_t binds = add(inverse_binds_, "MAT4", sizeof(glm::mat4));
        std::ostringstream json;
        json << R"({"asset":{"version":"2.0"},"nodes":)" << nodes << R"(,"meshes":[)" << mesh
             << R"(],"skins":[{"inverseBindMatrices":)" << binds << R"(,"joints":)" << joints.str()
             << R"(}],"animations":)" << clips.str() << R"(,"accessors":)" << accessors_.str()
             << R"(,"bufferViews":)" << views_.str() << R"(,"buffers":[{"byteLength":)"
             << bytes_.size() << "}]}";
        std::string text = json.str();
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const std::string chunks =
            word(text.size()) + "JSON" + text + word(bytes_.size()) + "BIN" + '\0' + bytes_;
        return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
    }

private:
    static constexpr int floats = 5126, shorts = 5123;

    static std::string word(std::size_t number) {
        const auto value = static_cast<std::uint32_t>(number);
        return {reinterpret_cast<const char*>(&value), sizeof value};
    }

    /// Returns the number of the new accessor, whose elements have `size` bytes.
    template <class Value>
    std::size_t add(const std::vector<Value>& values, const char* type, std::size_t size,
                    int component = floats) {
        const std::size_t length = values.size() * sizeof(Value);
        const std::size_t view = views_.add(R"({"buffer":0,"byteOffset":)", bytes_.size(),
                                            R"(,"byteLength":)", length, '}');
        bytes_.append(reinterpret_cast<const char*>(values.data()), length);
        return accessors_.add(R"({"bufferView":)", view, R"(,"componentType":)", component,
                              R"(,"type":")", type, R"(","count":)", length / size, '}');
    }

    std::string write_nodes() {
        JsonArray nodes;
        for (std::size_t joint = 0; joint < body::joint_count; ++joint) {
            const body::JointPlan& plan = body::plan_of(joint);
            JsonArray children;
            for (std::size_t child = joint; child < body::joint_count; ++child) {
                if (body::plan_of(child).parent == joint) {
                    children.add(child);
                }
            }
            nodes.add(R"({"name":")", plan.name, R"(","translation":)", json_of(plan.offset),
                      children.size != 0 ? R"(,"children":)" + children.str() : "", '}');
            inverse_binds_.push_back(glm::translate(glm::mat4(1), -body::rest_position(joint)));
        }
        // A glTF model faces +z.
        nodes.add(
            R"({"name":"figure","rotation":[0,1,0,0],"children":[0]},{"name":"body","mesh":0,"skin":0})");
        return nodes.str();
    }

    std::string write_mesh() {
        constexpr std::array<std::uint16_t, 36> faces{0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5,
                                                      0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3,
                                                      0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
        std::vector<glm::vec3> positions, colours;
        std::vector<std::uint16_t> indices, joints;
        const Outfit outfit = make_outfit(8, Prop::nothing);
        for (const Block& block : outfit.blocks(Detail::finest)) {
            for (const std::uint16_t corner : faces) {
                indices.push_back(static_cast<std::uint16_t>(positions.size() + corner));
            }
            for (int corner = 0; corner < 8; ++corner) {
                const glm::vec3 side = glm::vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5F;
                positions.push_back(block.centre + side * block.size +
                                    body::rest_position(block.part));
                colours.push_back(glm::convertSRGBToLinear(to_channels(block.colour)));
                joints.insert(joints.end(), {block.part, 0, 0, 0});
            }
        }
        std::ostringstream json;
        json << R"({"primitives":[{"indices":)" << add(indices, "SCALAR", 2, shorts)
             << R"(,"attributes":{"POSITION":)" << add(positions, "VEC3", 12) << R"(,"COLOR_0":)"
             << add(colours, "VEC3", 12) << R"(,"JOINTS_0":)" << add(joints, "VEC4", 8, shorts)
             << R"(,"WEIGHTS_0":)"
             << add(std::vector(positions.size(), glm::vec4(1, 0, 0, 0)), "VEC4", 16) << "}}]}";
        return json.str();
    }

    void write_clip(const char* name, const orrery::Clip& clip, JsonArray& clips) {
        constexpr std::array paths{"translation", "rotation", "scale"};
        JsonArray samplers, channels;
        for (const orrery::Track& track : built(clip.tracks())) {
            const bool turns = track.property == orrery::Property::rotation;
            const std::size_t times = add(track.times, "SCALAR", 4);
            const std::size_t sampler =
                samplers.add(R"({"input":)", times, R"(,"output":)",
                             add(track.values, turns ? "VEC4" : "VEC3", turns ? 16 : 12), '}');
            channels.add(R"({"sampler":)", sampler, R"(,"target":{"node":)", track.joint,
                         R"(,"path":")", paths[static_cast<std::size_t>(track.property)], R"("}})");
        }
        clips.add(R"({"name":")", name, R"(","samplers":)", samplers.str(), R"(,"channels":)",
                  channels.str(), '}');
    }

    std::string bytes_;
    JsonArray views_, accessors_;
    std::vector<glm::mat4> inverse_binds_;
};

}  // namespace

std::string figure_file() { return FigureWriter().write(); }

}  // namespace demo
