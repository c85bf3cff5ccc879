#include "animation/assets/clip_data.hpp"
#include "animation/assets/track_values.hpp"
#include "gltf/parts.hpp"

#include <map>

namespace orrery::gltf {
namespace {

/// The entries of one sampler, looked up once however many channels use it.
struct Sampler {
    Json input;
    Json output;
    Interpolation interpolation = Interpolation::linear;
};

Interpolation read_interpolation(const Json& name) {
    if (name.text_or("LINEAR") == "LINEAR") {
        return Interpolation::linear;
    }
    if (name.text() == "STEP") {
        return Interpolation::step;
    }
    if (name.text() == "CUBICSPLINE") {
        return Interpolation::cubic_spline;
    }
    name.fail("is " + in_quotes(name.text()) + ", not LINEAR, STEP or CUBICSPLINE");
}

/// Whether a channel is read. One that is not gets a warning.
bool is_read(const Reading& reading, const Json& channel) {
    const std::string_view path = channel["target"]["path"].text();
    if (path == "weights" && !reading.reads_morph_weights()) {
        reading.warnings.add(channel, "is ignored: it animates morph weights");
    } else if (path == "pointer") {
        reading.warnings.add(channel, "is ignored: it uses KHR_animation_pointer");
    } else if (!channel["target"]["node"]) {
        reading.warnings.add(channel, "is ignored: it has no target node");
    } else if (path == "translation" || path == "rotation" || path == "scale" ||
               path == "weights") {
        return true;
    } else {
        reading.warnings.add(channel, "is ignored: its path is " + in_quotes(path));
    }
    return false;
}

std::vector<float> read_times(const Reading& reading, const Sampler& sampler) {
    std::vector<float> times = reading.accessors.floats<float>(sampler.input, "SCALAR");
    if (!times.empty() && times.front() < 0) {
        reading.warnings.add(sampler.input, "has a negative time; its clip still starts at 0");
    }
    return times;
}

Track read_track(const Reading& reading, std::uint32_t node, std::string_view path,
                 const Sampler& sampler) {
    const bool rotation = path == "rotation";
    Track track{
        .joint = node,
        .property = rotation          ? Property::rotation
                    : path == "scale" ? Property::scale
                                      : Property::translation,
        .interpolation = sampler.interpolation,
        .times = read_times(reading, sampler),
        .values = reading.accessors.floats<float>(sampler.output, rotation ? "VEC4" : "VEC3")};
    // The clip makes a copy of its own.
    reading.budget.charge(track.times.size() + track.values.size(), sizeof(float), sampler.output);
    return track;
}

/// The file has a key's weights side by side, and for a spline each kind of tangent likewise.
void read_curves(const Reading& reading, const NodeInfo& node, const Sampler& sampler,
                 std::vector<Curve>& curves) {
    const std::vector<float> times = read_times(reading, sampler);
    const std::vector<float> values = reading.accessors.floats<float>(sampler.output, "SCALAR");
    const std::size_t each = times.size() * detail::values_per_key(sampler.interpolation);
    const std::uint64_t needed = std::uint64_t{each} * node.curve_count;
    if (values.size() != needed) {
        throw Unusable(sampler.output.describe("has " + std::to_string(values.size()) +
                                               " numbers, but " + std::to_string(times.size()) +
                                               " keys of " + std::to_string(node.curve_count) +
                                               " morph weights need " + std::to_string(needed)));
    }
    // A curve with its times here, and its values again in the clip, which has the times once.
    constexpr std::size_t empty_curve_bytes = 256;
    reading.budget.charge(
        node.curve_count,
        empty_curve_bytes + (times.size() + std::uint64_t{2} * each) * sizeof(float),
        sampler.output);
    reading.budget.charge(times.size(), 3 * sizeof(float), sampler.output);
    for (std::uint32_t target = 0; target < node.curve_count; ++target) {
        Curve& curve = curves.emplace_back(Curve{node.first_curve + target, sampler.interpolation,
                                                 times, std::vector<float>(each)});
        for (std::size_t position = 0; position < each; ++position) {
            curve.values[position] = values[position * node.curve_count + target];
        }
    }
}

/// The keys of one animation.
struct ClipKeys {
    /// What a channel has added: a track, or some curves.
    struct Source {
        Json channel;
        std::uint32_t node;
        std::size_t first, curve_count;
    };

    std::vector<Track> tracks;
    std::vector<Curve> curves;
    std::vector<Source> sources;
};

/// Puts the failure of a clip in the file's terms, since tracks are not numbered as channels are.
[[noreturn]] void blame_channel(const ClipKeys& keys, const Json& animation,
                                const std::string& error) {
    for (const auto& [channel, node, first, curve_count] : keys.sources) {
        const Result<Clip> alone = curve_count == 0
                                       ? Clip::create({&keys.tracks[first], 1})
                                       : Clip().with_curves({&keys.curves[first], curve_count});
        if (!alone) {
            const std::string& cause = alone.message();
            throw Unusable(channel.subject() + " (the track of nodes[" + std::to_string(node) +
                           "]):" + cause.substr(cause.find(':') + 1));
        }
    }
    throw Unusable(animation.describe("cannot be played: " + error));
}

Clip read_clip(const Reading& reading, const detail::ModelData& model, const Json& animation) {
    const JsonArray channels = animation["channels"].array();
    const JsonArray sampler_entries = animation["samplers"].array();
    Memo<std::uint32_t, Sampler> samplers;
    std::map<std::pair<std::uint32_t, std::string_view>, std::size_t> channel_of_target;
    ClipKeys keys;
    for (std::size_t index = 0; index < channels.size(); ++index) {
        const Json channel = channels[index];
        if (!is_read(reading, channel)) {
            continue;
        }
        const std::string_view path = channel["target"]["path"].text();
        const std::uint32_t node = channel["target"]["node"].index_in(reading.nodes);
        const auto [first, is_new] = channel_of_target.emplace(std::pair(node, path), index);
        if (!is_new) {
            channel.fail("has the same target as " + channels[first->second].subject());
        }
        const std::uint32_t sampler_index = channel["sampler"].index_in(sampler_entries);
        const Sampler& sampler = samplers.get(sampler_index, [&] {
            const Json entry = sampler_entries[sampler_index];
            return Sampler{entry["input"], entry["output"],
                           read_interpolation(entry["interpolation"])};
        });
        if (path != "weights") {
            keys.sources.push_back({channel, node, keys.tracks.size(), 0});
            keys.tracks.push_back(read_track(reading, node, path, sampler));
        } else if (const NodeInfo& morphed = model.nodes[node]; morphed.curve_count != 0) {
            keys.sources.push_back({channel, node, keys.curves.size(), morphed.curve_count});
            read_curves(reading, morphed, sampler, keys.curves);
        } else {
            reading.warnings.add(channel, "is ignored: its node has no morph targets");
        }
    }
    Result<Clip> clip = detail::make_clip(keys.tracks, reading.options.clips, model.skeleton);
    if (clip && !keys.curves.empty()) {
        clip = clip->with_curves(keys.curves);
    }
    if (!clip) {
        blame_channel(keys, animation, clip.message());
    }
    return *std::move(clip);
}

}  // namespace

std::vector<AnimationInfo> read_animations(const Reading& reading, const detail::ModelData& model) {
    const JsonArray entries = reading.root["animations"].array();
    constexpr std::size_t empty_clip_bytes = 512;
    static_assert(sizeof(detail::ClipData) <= empty_clip_bytes);
    reading.budget.charge(entries.size(), empty_clip_bytes, entries.whole());
    std::vector<AnimationInfo> animations;
    animations.reserve(entries.size());
    for (std::size_t index = 0; index < entries.size(); ++index) {
        animations.push_back({entries[index].name(), read_clip(reading, model, entries[index])});
    }
    return animations;
}

}  // namespace orrery::gltf
