#include <orrery/gltf/load.hpp>

#include "animation/assets/assets.hpp"
#include "gltf/container.hpp"
#include "gltf/files.hpp"
#include "gltf/parts.hpp"
#include "jobs/float_mode.hpp"

#include <exception>
#include <new>
#include <stdexcept>

namespace orrery::gltf {
namespace {

void check_version(const Json& root) {
    const Json version = root["asset"]["version"];
    // glTF 1.0 keys its entries by name, and need not give its version.
    if (root["nodes"].is_object() && !(version.is_text() && version.text().starts_with('2'))) {
        throw Broken(std::string(version_1_advice));
    }
    if (!version) {
        throw Broken("is not glTF: it is JSON that has no asset.version");
    }
    const std::string_view major = version.text().substr(0, version.text().find('.'));
    if (major == "1") {
        throw Broken(std::string(version_1_advice));
    }
    if (major != "2") {
        version.fail("is " + in_quotes(version.text()) + ", and only glTF 2.0 is read");
    }
    const Json least = root["asset"]["minVersion"];
    if (least.text_or("2.0") != "2.0") {
        least.fail("is " + in_quotes(least.text()) + ", and only glTF 2.0 is read");
    }
}

/// Whether the extension is read, has a warning of its own, or changes only how a surface looks.
bool is_accounted_for(std::string_view name) {
    return name == "KHR_mesh_quantization" || name == "KHR_draco_mesh_compression" ||
           name == "KHR_lights_punctual" || name == "KHR_node_visibility" ||
           name.ends_with("_meshopt_compression") || name.starts_with("KHR_materials_") ||
           name.find("_texture_") != std::string_view::npos;
}

void warn_of_extensions(const Json& root, Warnings& warnings) {
    const JsonArray required = root["extensionsRequired"].array();
    for (std::size_t index = 0; index < required.size(); ++index) {
        if (const std::string_view name = required[index].text(); !is_accounted_for(name)) {
            warnings.add(required.whole(), "has " + in_quotes(name) + ", which is ignored");
        }
    }
    const JsonArray used = root["extensionsUsed"].array();
    for (std::size_t index = 0; index < used.size(); ++index) {
        if (used[index].text() == "EXT_mesh_gpu_instancing") {
            warnings.add(used.whole(), "has EXT_mesh_gpu_instancing, whose copies are ignored");
        }
    }
}

/// All the entries of the array `key`, or none.
template <class Entry>
std::vector<Entry> read_whole(const Reading& reading, std::string_view key, Need need,
                              const detail::ModelData& model,
                              std::vector<Entry> (*read)(const Reading&,
                                                         const detail::ModelData&)) {
    try {
        return need == Need::skip ? std::vector<Entry>() : read(reading, model);
    } catch (const Unusable& fault) {
        if (need == Need::required) {
            throw;
        }
        reading.warnings.add(reading.root[key], std::string("are left out: ") + fault.what());
        return {};
    }
}

Model read_model(Bytes bytes, const std::string& name, const std::filesystem::path& own_folder,
                 const LoadOptions& options, Budget& budget) {
    const detail::StandardFloatMode mode;
    if (const Result<Clip> empty = Clip::create({}, options.clips); !empty) {
        throw std::invalid_argument("LoadOptions::clips: " + empty.message());
    }
    Container container = open_container(bytes);
    const JsonDocument document(std::move(container.json), options.limits.json_depth);
    const Json root = document.root();
    check_version(root);

    Warnings warnings;
    warn_of_extensions(root, warnings);

    BufferFiles files(options.buffer_folder.empty() ? own_folder : options.buffer_folder,
                      options.allowed_folder, budget);
    Buffers buffers(root, container.binary, files, budget);
    Accessors accessors(root, buffers, budget);
    const Reading reading{root,   root["nodes"].array(), buffers, accessors, budget, warnings,
                          options};

    detail::ModelData model;
    read_nodes(reading, model);
    if (reading.reads_morph_weights()) {
        read_morphs(reading, model);
    }
    model.animations =
        read_whole(reading, "animations", options.animations, model, read_animations);
    model.skins = read_whole(reading, "skins", options.skins, model, read_skins);
    if (model.skins.empty()) {
        for (NodeInfo& node : model.nodes) {
            node.skin.reset();
        }
    }
    read_meshes(reading, model);
    model.warnings = warnings.lines(name);
    return detail::Assets::share<Model>(std::make_shared<detail::ModelData>(std::move(model)));
}

constexpr const char* out_of_memory = "there is not enough memory to load it";

Result<Model> failure_of(const std::string& name, const char* cause) noexcept {
    try {
        return Result<Model>::failure(name + ": " + cause);
    } catch (const std::exception&) {
        // Short enough for a string to hold without allocating.
        return Result<Model>::failure("no memory");
    }
}

}  // namespace

Result<Model> load(const std::filesystem::path& file, const LoadOptions& options) noexcept {
    std::string name;
    try {
        name = plain_path(file);
        Budget budget(options.limits);
        const std::vector<std::byte> bytes = read_file(file, "", budget);
        return read_model(bytes, name, file.has_parent_path() ? file.parent_path() : ".", options,
                          budget);
    } catch (const std::bad_alloc&) {
        return failure_of(name, out_of_memory);
    } catch (const std::exception& fault) {
        return failure_of(name, fault.what());
    }
}

Result<Model> load_from_memory(std::span<const std::byte> bytes, std::string_view name,
                               const LoadOptions& options) noexcept {
    std::string plain_name;
    try {
        plain_name = plain_text(name);
        Budget budget(options.limits);
        budget.admit_file(bytes.size(), "");
        return read_model(bytes, plain_name, {}, options, budget);
    } catch (const std::bad_alloc&) {
        return failure_of(plain_name, out_of_memory);
    } catch (const std::exception& fault) {
        return failure_of(plain_name, fault.what());
    }
}

}  // namespace orrery::gltf
