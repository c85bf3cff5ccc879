#include "c/model.hpp"

#include <orrery/gltf/load.hpp>

#include <filesystem>
#include <limits>
#include <string>
#include <system_error>

using namespace orrery;
using namespace orrery::c;

namespace {

gltf::Need need_of(Call& call, OrreryNeed need, gltf::Need by_default) {
    return call.choice(need,
                       {by_default, gltf::Need::skip, gltf::Need::optional, gltf::Need::required});
}

template <class Limit>
void set_limit(Limit& limit, uint64_t given) {
    if (given != 0) {
        limit = static_cast<Limit>(std::min<uint64_t>(given, std::numeric_limits<Limit>::max()));
    }
}

/// All but the folders, which may fail to convert.
gltf::LoadOptions load_options(Call& call, const OrreryGltfOptions& given) {
    call.flags(given.extras, ORRERY_GLTF_MORPH_WEIGHTS | ORRERY_GLTF_MORPH_TARGETS |
                                 ORRERY_GLTF_MATERIALS | ORRERY_GLTF_VERTEX_COLORS |
                                 ORRERY_GLTF_DRACO);
    gltf::LoadOptions options;
    options.meshes = need_of(call, given.meshes, options.meshes);
    options.animations = need_of(call, given.animations, options.animations);
    options.skins = need_of(call, given.skins, options.skins);
    options.clips.tolerance = given.clip_tolerance;
    options.morph_weights = (given.extras & ORRERY_GLTF_MORPH_WEIGHTS) != 0;
    options.morph_targets = (given.extras & ORRERY_GLTF_MORPH_TARGETS) != 0;
    options.materials = (given.extras & ORRERY_GLTF_MATERIALS) != 0;
    options.vertex_colors = (given.extras & ORRERY_GLTF_VERTEX_COLORS) != 0;
    options.draco = (given.extras & ORRERY_GLTF_DRACO) != 0;
    set_limit(options.limits.file_bytes, given.max_file_bytes);
    set_limit(options.limits.json_depth, given.max_json_depth);
    set_limit(options.limits.accessor_elements, given.max_accessor_elements);
    set_limit(options.limits.decoded_bytes, given.max_decoded_bytes);
    set_limit(options.limits.decoded_bytes_per_file_byte, given.max_decoded_bytes_per_file_byte);
    return options;
}

/// Where paths are UTF-16, this throws `std::system_error` for text that is not UTF-8.
std::filesystem::path path_of(const char* text) {
    const std::string_view bytes = text != nullptr ? text : "";
    return std::u8string(bytes.begin(), bytes.end());
}

/// Gives the model that `load(options)` does.
template <class Load>
OrreryStatus load_model(Call& call, const OrreryGltfOptions* given, OrreryModel** model,
                        const Load& load) {
    const OrreryGltfOptions wanted = call.output(model).read(given);
    gltf::LoadOptions options = load_options(call, wanted);
    return call.run([&] {
        try {
            options.buffer_folder = path_of(wanted.buffer_folder);
            options.allowed_folder = path_of(wanted.allowed_folder);
            return call.give(load(options), model);
        } catch (const std::system_error&) {
            return call.refuse_asset("a path is not UTF-8");
        }
    });
}

}  // namespace

OrreryBool orrery_has_gltf() { return true; }

OrreryStatus orrery_gltf_load(const char* path, const OrreryGltfOptions* options,
                              OrreryModel** model, OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    return load_model(call.need(path), options, model, [&](const gltf::LoadOptions& wanted) {
        return gltf::load(path_of(path), wanted);
    });
}

OrreryStatus orrery_gltf_load_from_memory(const void* data, size_t bytes, const char* name,
                                          const OrreryGltfOptions* options, OrreryModel** model,
                                          OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    const std::span<const std::byte> file = call.need(name).bytes(data, bytes);
    return load_model(call, options, model, [&](const gltf::LoadOptions& wanted) {
        return gltf::load_from_memory(file, name, wanted);
    });
}
