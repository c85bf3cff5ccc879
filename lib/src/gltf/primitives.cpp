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

template <std::size_t Size>
void expect_finite(const std::vector<std::array<float, Size>>& elements, const Json& reference) {
    for (const auto& element : elements) {
        for (const float number : element) {
            if (!detail::finite(number)) {
                throw Unusable(reference.describe("has a number that is not finite"));
            }
        }
    }
}

void expect_count(std::size_t count, std::size_t wanted, const Json& reference) {
    if (count != wanted) {
        throw Unusable(reference.describe("has " + std::to_string(count) + " elements, not " +
                                          std::to_string(wanted)));
    }
}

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

PrimitiveReader::PrimitiveReader(const Reading& reading,
                                 std::vector<std::shared_ptr<const void>>& arrays)
    : reading_(reading), arrays_(arrays), materials_(reading.root["materials"].array()) {}

template <class T>
std::span<const T> PrimitiveReader::keep(std::vector<T> array) {
    const auto kept = std::make_shared<const std::vector<T>>(std::move(array));
    arrays_.push_back(kept);
    return *kept;
}

PrimitiveReader::Vectors PrimitiveReader::vectors(const Json& reference) {
    return vectors_.get(reading_.accessors.index(reference), [&] {
        auto decoded = reading_.accessors.floats<std::array<float, 3>>(reference, "VEC3");
        expect_finite(decoded, reference);
        return keep(std::move(decoded));
    });
}

const PrimitiveReader::Triangles& PrimitiveReader::triangles(const Json& entry, std::uint64_t mode,
                                                             std::size_t vertex_count) {
    const Json reference = entry["indices"];
    const TrianglesKey key = reference ? TrianglesKey(reading_.accessors.index(reference), 0, mode)
                                       : TrianglesKey(std::nullopt, vertex_count, mode);
    return triangles_.get(key, [&] {
        std::vector<std::uint32_t> run;
        if (reference) {
            run = reading_.accessors.integers<std::uint32_t>(reference, "SCALAR");
        } else {
            reading_.budget.charge(vertex_count * sizeof(std::uint32_t), entry);
            run.resize(vertex_count);
            std::iota(run.begin(), run.end(), 0U);
        }
        if (mode != list_mode) {
            reading_.budget.charge(3 * run.size() * sizeof(std::uint32_t), entry);
        }
        const auto list = keep(to_triangle_list(std::move(run), mode));
        return Triangles{list, list.empty() ? 0 : *std::max_element(list.begin(), list.end())};
    });
}

PrimitiveReader::InfluenceSet PrimitiveReader::read_set(const Json& attributes, std::size_t set) {
    const Json weights = attributes[weight_sets[set]];
    InfluenceSet found{reading_.accessors.integers<std::array<std::uint32_t, 4>>(
                           attributes[joint_sets[set]], "VEC4"),
                       reading_.accessors.floats<std::array<float, 4>>(weights, "VEC4")};
    expect_count(found.weights.size(), found.joints.size(), weights);
    expect_finite(found.weights, weights);
    return found;
}

PrimitiveReader::Influences PrimitiveReader::decode_influences(const Json& attributes,
                                                               std::size_t sets) {
    auto [wide, shares] = read_set(attributes, 0);
    bool lost_weights = false;
    for (std::size_t set = 1; set < sets; ++set) {
        const InfluenceSet more = read_set(attributes, set);
        expect_count(more.joints.size(), wide.size(), attributes[joint_sets[set]]);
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
        throw Unusable(attributes[joint_sets[0]].describe("has a joint that does not fit 16 bits"));
    }
    return {keep(std::move(narrow)), keep(std::move(shares)), greatest, lost_weights};
}

void PrimitiveReader::add_influences(Primitive& primitive, const Json& attributes,
                                     std::size_t palette_size) {
    std::vector<std::uint32_t> accessors;
    std::size_t sets = 0;
    for (; sets < std::size(joint_sets) && attributes[joint_sets[sets]] &&
           attributes[weight_sets[sets]];
         ++sets) {
        accessors.push_back(reading_.accessors.index(attributes[joint_sets[sets]]));
        accessors.push_back(reading_.accessors.index(attributes[weight_sets[sets]]));
    }
    const Json joints = attributes[joint_sets[0]];
    if (sets == 0) {
        if (joints || attributes[weight_sets[0]]) {
            throw Unusable(attributes.describe("has only one of JOINTS_0 and WEIGHTS_0"));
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
        reading_.warnings.add(attributes, "has vertices that keep only their four heaviest joints");
    }
    if (const Json unread =
            attributes[sets < std::size(joint_sets) ? joint_sets[sets] : "JOINTS_8"]) {
        reading_.warnings.add(unread, "is ignored: a vertex has four joints");
    }
    assert(influences.weights.size() == influences.joints.size());
    primitive.joints = influences.joints;
    primitive.weights = influences.weights;
}

std::array<float, 4> PrimitiveReader::base_color(const Json& material) {
    const std::uint32_t index = material.index_in(materials_);
    return colors_.get(index, [&] {
        const Json entry = materials_[index];
        const Json older_color =
            entry["extensions"]["KHR_materials_pbrSpecularGlossiness"]["diffuseFactor"];
        return entry["pbrMetallicRoughness"]["baseColorFactor"].floats_or(
            older_color.floats_or<4>({1, 1, 1, 1}));
    });
}

std::optional<Primitive> PrimitiveReader::read(const Json& entry, std::size_t palette_size) {
    const Json attributes = entry["attributes"];
    const Json positions = attributes["POSITION"];
    const std::uint64_t mode = entry["mode"].count_or(list_mode);
    if (mode < list_mode || mode > fan_mode || !positions) {
        reading_.warnings.add_loss(entry, "it has no triangles");
        return std::nullopt;
    }
    // The file may hold an uncompressed copy as well.
    if (entry["extensions"]["KHR_draco_mesh_compression"] &&
        !reading_.accessors.has_data(positions)) {
        throw Unusable("Draco compression (KHR_draco_mesh_compression) is not supported");
    }
    Primitive primitive{.positions = vectors(positions)};
    const Triangles& found = triangles(entry, mode, primitive.positions.size());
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
    if (const Json normals = attributes["NORMAL"]) {
        primitive.normals = vectors(normals);
        expect_count(primitive.normals.size(), primitive.positions.size(), normals);
    }
    add_influences(primitive, attributes, palette_size);
    if (const Json material = entry["material"]) {
        primitive.base_color = base_color(material);
    }
    if (entry["targets"]) {
        reading_.warnings.add(entry["targets"], "is ignored: morph targets are not read");
    }
    return primitive;
}

}  // namespace orrery::gltf
