#include "gltf/primitives.hpp"

#include "maths/input.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>
#include <numeric>

namespace orrery::gltf {
namespace {

constexpr std::uint64_t list_mode = 4;
constexpr std::uint64_t strip_mode = 5;
constexpr std::uint64_t fan_mode = 6;

std::vector<std::uint32_t> to_triangle_list(std::vector<std::uint32_t> run, std::uint64_t mode) {
    assert(mode == list_mode || mode == strip_mode || mode == fan_mode);
    if (mode == list_mode || run.size() < 3) {
        run.resize(run.size() / 3 * 3);
        return run;
    }
    std::vector<std::uint32_t> list;
    list.reserve((run.size() - 2) * 3);
    for (std::size_t first = 0; first + 2 < run.size(); ++first) {
        if (mode == strip_mode) {
            const std::size_t flip = first % 2;
            list.insert(list.end(), {run[first], run[first + 1 + flip], run[first + 2 - flip]});
        } else {
            list.insert(list.end(), {run[first + 1], run[first + 2], run[0]});
        }
    }
    return list;
}

/// Weights that are all zero go to the first joint.
void normalize_weights(std::array<float, 4>& weights) {
    double sum = 0;
    for (float& weight : weights) {
        assert(detail::finite(weight));
        weight = std::max(weight, 0.0F);
        sum += weight;
    }
    if (sum == 0) {
        weights[0] = 1;
        return;
    }
    for (float& weight : weights) {
        weight = static_cast<float>(weight / sum);
    }
}

/// The attributes of each set of four influences. More than these are of no use to anybody.
constexpr std::string_view joint_sets[] = {"JOINTS_0", "JOINTS_1", "JOINTS_2", "JOINTS_3",
                                           "JOINTS_4", "JOINTS_5", "JOINTS_6", "JOINTS_7"};
constexpr std::string_view weight_sets[] = {"WEIGHTS_0", "WEIGHTS_1", "WEIGHTS_2", "WEIGHTS_3",
                                            "WEIGHTS_4", "WEIGHTS_5", "WEIGHTS_6", "WEIGHTS_7"};

/// Puts an influence in the place of the lightest, if it is heavier. Says whether one was lost.
bool keep_heaviest(std::array<std::uint32_t, 4>& joints, std::array<float, 4>& weights,
                   std::uint32_t joint, float weight) {
    const auto lightest = std::min_element(weights.begin(), weights.end()) - weights.begin();
    if (weight > std::max(weights[lightest], 0.0F)) {
        joints[lightest] = joint;
        std::swap(weights[lightest], weight);
    }
    return weight > 0;
}

}  // namespace

PrimitiveReader::PrimitiveReader(const Reading& reading, detail::ModelData& model)
    : reading_(reading), model_(model), vertices_(reading, model), materials_(reading, model) {}

PrimitiveReader::Triangles PrimitiveReader::keep_triangles(std::vector<std::uint32_t> list) {
    const auto kept = model_.keep(std::move(list));
    return {kept, kept.empty() ? 0 : *std::max_element(kept.begin(), kept.end())};
}

const PrimitiveReader::Triangles& PrimitiveReader::triangles(const Json& entry,
                                                             const DracoMesh* draco,
                                                             std::uint64_t mode,
                                                             std::size_t vertex_count) {
    // Draco gives a list, even for a strip.
    if (draco != nullptr) {
        return triangles_.get({draco, std::nullopt, 0, list_mode}, [&] {
            reading_.budget.charge(draco->indices.size(), sizeof(std::uint32_t), entry);
            return keep_triangles(draco->indices);
        });
    }
    const Json reference = entry["indices"];
    const TrianglesKey key =
        reference ? TrianglesKey(nullptr, reading_.accessors.index(reference), 0, mode)
                  : TrianglesKey(nullptr, std::nullopt, vertex_count, mode);
    return triangles_.get(key, [&] {
        std::vector<std::uint32_t> run;
        if (reference) {
            run = reading_.accessors.integers<std::uint32_t>(reference, "SCALAR");
        } else {
            reading_.budget.charge(vertex_count, sizeof(std::uint32_t), entry);
            run.resize(vertex_count);
            std::iota(run.begin(), run.end(), 0U);
        }
        if (mode != list_mode) {
            reading_.budget.charge(run.size(), 3 * sizeof(std::uint32_t), entry);
        }
        return keep_triangles(to_triangle_list(std::move(run), mode));
    });
}

PrimitiveReader::InfluenceSet PrimitiveReader::read_set(const Attributes& attributes,
                                                        std::size_t set) {
    const Accessors::Source weights = attributes[weight_sets[set]];
    InfluenceSet found{reading_.accessors.integers<std::array<std::uint32_t, 4>>(
                           attributes[joint_sets[set]], "VEC4"),
                       reading_.accessors.floats<std::array<float, 4>>(weights, "VEC4")};
    expect_count(found.weights.size(), found.joints.size(), weights.reference);
    expect_finite(found.weights, weights.reference);
    return found;
}

PrimitiveReader::Influences PrimitiveReader::decode_influences(const Attributes& attributes,
                                                               std::size_t sets) {
    auto [wide, shares] = read_set(attributes, 0);
    bool lost_weights = false;
    for (std::size_t set = 1; set < sets; ++set) {
        const InfluenceSet more = read_set(attributes, set);
        expect_count(more.joints.size(), wide.size(), attributes.accessors[joint_sets[set]]);
        for (std::size_t vertex = 0; vertex < wide.size(); ++vertex) {
            for (std::size_t place = 0; place < 4; ++place) {
                if (keep_heaviest(wide[vertex], shares[vertex], more.joints[vertex][place],
                                  more.weights[vertex][place])) {
                    lost_weights = true;
                }
            }
        }
    }
    std::vector<std::array<std::uint16_t, 4>> narrow(wide.size());
    std::uint32_t greatest = 0;
    for (std::size_t vertex = 0; vertex < wide.size(); ++vertex) {
        normalize_weights(shares[vertex]);
        for (std::size_t place = 0; place < 4; ++place) {
            // Exporters leave anything at all in the places that have no weight.
            const std::uint32_t joint = shares[vertex][place] > 0 ? wide[vertex][place] : 0;
            narrow[vertex][place] = static_cast<std::uint16_t>(joint);
            greatest = std::max(greatest, joint);
        }
    }
    if (greatest > std::numeric_limits<std::uint16_t>::max()) {
        throw Unusable(
            attributes.accessors[joint_sets[0]].describe("has a joint that does not fit 16 bits"));
    }
    return {model_.keep(std::move(narrow)), model_.keep(std::move(shares)), greatest, lost_weights};
}

void PrimitiveReader::add_influences(Primitive& primitive, const Attributes& attributes,
                                     std::size_t palette_size) {
    const Json& listed = attributes.accessors;
    std::vector<Accessors::Key> accessors;
    std::size_t sets = 0;
    for (; sets < std::size(joint_sets) && listed[joint_sets[sets]] && listed[weight_sets[sets]];
         ++sets) {
        accessors.push_back(reading_.accessors.key(attributes[joint_sets[sets]]));
        accessors.push_back(reading_.accessors.key(attributes[weight_sets[sets]]));
    }
    const Json joints = listed[joint_sets[0]];
    if (sets == 0) {
        if (joints || listed[weight_sets[0]]) {
            throw Unusable(listed.describe("has only one of JOINTS_0 and WEIGHTS_0"));
        }
        return;
    }
    const Influences& influences =
        influences_.get(accessors, [&] { return decode_influences(attributes, sets); });
    expect_count(influences.joints.size(), primitive.positions.size(), joints);
    if (influences.greatest_joint >= palette_size) {
        throw Unusable(joints.describe("uses joint " + std::to_string(influences.greatest_joint) +
                                       " of a skin that has " + std::to_string(palette_size)));
    }
    if (influences.lost_weights) {
        reading_.warnings.add(listed, "has vertices that keep only their four heaviest joints");
    }
    if (const Json unread = listed[sets < std::size(joint_sets) ? joint_sets[sets] : "JOINTS_8"]) {
        reading_.warnings.add(unread, "is ignored: a vertex has four joints");
    }
    assert(influences.weights.size() == influences.joints.size());
    primitive.joints = influences.joints;
    primitive.weights = influences.weights;
}

void PrimitiveReader::add_looks(Primitive& primitive, const Json& entry,
                                const Attributes& attributes) {
    const LoadOptions& options = reading_.options;
    const Json material = entry["material"];
    const Surface surface = material ? materials_.read(material) : Surface();
    primitive.base_color = surface.base_color;
    primitive.material = surface.material;
    if (options.materials) {
        vertices_.add_texture_coordinates(primitive, attributes, surface.mapping);
    }
    if (options.vertex_colors) {
        vertices_.add_colors(primitive, attributes);
    }
    if (const Json targets = entry["targets"]; targets && options.morph_targets) {
        vertices_.add_targets(primitive, targets.array());
    } else if (targets) {
        reading_.warnings.add(targets, "is ignored: morph targets are not read");
    }
}

std::optional<Primitive> PrimitiveReader::read(const Json& entry, std::size_t palette_size) {
    const std::uint64_t mode = entry["mode"].count_or(list_mode);
    if (mode < list_mode || mode > fan_mode || !entry["attributes"]["POSITION"]) {
        reading_.warnings.add_loss(entry, "it has no triangles");
        return std::nullopt;
    }
    const Attributes attributes = vertices_.attributes(entry);
    Primitive primitive{.positions = vertices_.vectors(attributes["POSITION"])};
    const Triangles& found = triangles(entry, attributes.draco, mode, primitive.positions.size());
    if (found.indices.empty()) {
        reading_.warnings.add_loss(entry, "it has no triangles");
        return std::nullopt;
    }
    if (found.greatest >= primitive.positions.size()) {
        throw Unusable(entry["indices"].describe("names vertex " + std::to_string(found.greatest) +
                                                 " of " +
                                                 std::to_string(primitive.positions.size())));
    }
    primitive.indices = found.indices;
    if (const Accessors::Source normals = attributes["NORMAL"]; normals.reference) {
        primitive.normals = vertices_.vectors(normals);
        expect_count(primitive.normals.size(), primitive.positions.size(), normals.reference);
    }
    add_influences(primitive, attributes, palette_size);
    add_looks(primitive, entry, attributes);
    return primitive;
}

}  // namespace orrery::gltf
