#include "animation/assets/skin_data.hpp"
#include "gltf/parts.hpp"

namespace orrery::gltf {
namespace {

using Matrices = std::vector<detail::Matrix4>;

Skin read_skin(const Reading& reading, const Json& entry, const Skeleton& skeleton,
               Memo<std::uint32_t, Matrices>& decoded) {
    const JsonArray listed = entry["joints"].array();
    // Each joint has a matrix here and one in the skin, whether or not the file has any.
    reading.budget.charge(listed.size(), 2 * sizeof(detail::Matrix4), entry);
    std::vector<std::uint32_t> joints(listed.size());
    for (std::size_t place = 0; place < joints.size(); ++place) {
        joints[place] = listed[place].index_in(reading.nodes);
    }
    std::span<const detail::Matrix4> inverse_binds;
    if (const Json reference = entry["inverseBindMatrices"]) {
        inverse_binds = decoded.get(reading.accessors.index(reference), [&] {
            return reading.accessors.floats<detail::Matrix4>(reference, "MAT4");
        });
        if (inverse_binds.size() < joints.size()) {
            entry.fail("has " + std::to_string(joints.size()) +
                       " joints, but inverse bind matrices for " +
                       std::to_string(inverse_binds.size()));
        }
    }
    Result<Skin> skin = detail::make_skin(joints,
                                          {detail::Channel::matrix, inverse_binds.data(),
                                           inverse_binds.size(), sizeof(detail::Matrix4)},
                                          skeleton, {});
    if (!skin) {
        throw Unusable(entry.describe("cannot be used: " + skin.message()));
    }
    return *std::move(skin);
}

}  // namespace

std::vector<SkinInfo> read_skins(const Reading& reading, const detail::ModelData& model) {
    const JsonArray entries = reading.root["skins"].array();
    Memo<std::uint32_t, Matrices> decoded;
    std::vector<SkinInfo> skins;
    skins.reserve(entries.size());
    for (std::size_t index = 0; index < entries.size(); ++index) {
        skins.push_back(
            {entries[index].name(), read_skin(reading, entries[index], model.skeleton, decoded)});
    }
    return skins;
}

}  // namespace orrery::gltf
