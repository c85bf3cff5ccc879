#include "gltf/parts.hpp"

#include <cassert>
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

/// Empty, with a warning, for a channel that moves no node.
std::optional<Property> read_property(const Json& channel, Warnings& warnings) {
    const std::string_view path = channel["target"]["path"].text();
    if (path == "weights") {
        warnings.add(channel, "is ignored: it animates morph weights");
    } else if (path == "pointer") {
        warnings.add(channel, "is ignored: it uses KHR_animation_pointer");
    } else if (!channel["target"]["node"]) {
        warnings.add(channel, "is ignored: it has no target node");
    } else if (path == "translation") {
        return Property::translation;
    } else if (path == "rotation") {
        return Property::rotation;
    } else if (path == "scale") {
        return Property::scale;
    } else {
        warnings.add(channel, "is ignored: its path is " + in_quotes(path));
    }
    return std::nullopt;
}

Track read_track(const Reading& reading, std::uint32_t node, Property property,
                 const Sampler& sampler) {
    const char* type = property == Property::rotation ? "VEC4" : "VEC3";
    Track track{.joint = node,
                .property = property,
                .interpolation = sampler.interpolation,
                .times = reading.accessors.floats<float>(sampler.input, "SCALAR"),
                .values = reading.accessors.floats<float>(sampler.output, type)};
    // The clip makes a copy of its own.
    reading.budget.charge((track.times.size() + track.values.size()) * sizeof(float),
                          sampler.output);
    if (!track.times.empty() && track.times.front() < 0) {
        reading.warnings.add(sampler.input, "has a negative time; its clip still starts at 0");
    }
    return track;
}

/// Puts the failure of a clip in the file's terms, since tracks are not numbered as channels are.
[[noreturn]] void blame_channel(std::span<const Track> tracks, std::span<const Json> channels,
                                const Json& animation, const std::string& error) {
    assert(channels.size() == tracks.size());
    for (std::size_t index = 0; index < tracks.size(); ++index) {
        if (const Result<Clip> alone = Clip::create(tracks.subspan(index, 1)); !alone) {
            const std::string& cause = alone.message();
            const std::string subject = channels[index].subject() + " (the track of nodes[" +
                                        std::to_string(tracks[index].joint) + "]):";
            throw Unusable(subject + cause.substr(cause.find(':') + 1));
        }
    }
    throw Unusable(animation.describe("cannot be played: " + error));
}

Clip read_clip(const Reading& reading, const Json& animation) {
    const JsonArray channels = animation["channels"].array();
    const JsonArray sampler_entries = animation["samplers"].array();
    Memo<std::uint32_t, Sampler> samplers;
    std::map<std::pair<std::uint32_t, Property>, std::size_t> channel_of_target;
    std::vector<Track> tracks;
    std::vector<Json> track_channels;
    for (std::size_t index = 0; index < channels.size(); ++index) {
        const Json channel = channels[index];
        const std::optional<Property> property = read_property(channel, reading.warnings);
        if (!property) {
            continue;
        }
        const std::uint32_t node = channel["target"]["node"].index_in(reading.nodes);
        const auto [first, is_new] = channel_of_target.emplace(std::pair(node, *property), index);
        if (!is_new) {
            channel.fail("has the same target as " + channels[first->second].subject());
        }
        const std::uint32_t sampler_index = channel["sampler"].index_in(sampler_entries);
        const Sampler& sampler = samplers.get(sampler_index, [&] {
            const Json entry = sampler_entries[sampler_index];
            return Sampler{entry["input"], entry["output"],
                           read_interpolation(entry["interpolation"])};
        });
        tracks.push_back(read_track(reading, node, *property, sampler));
        track_channels.push_back(channel);
    }
    Result<Clip> clip = Clip::create(tracks, reading.clips);
    if (!clip) {
        blame_channel(tracks, track_channels, animation, clip.message());
    }
    return *std::move(clip);
}

}  // namespace

std::vector<AnimationInfo> read_animations(const Reading& reading) {
    const JsonArray entries = reading.root["animations"].array();
    constexpr std::size_t empty_clip_bytes = 512;
    reading.budget.charge(entries.size() * empty_clip_bytes, entries.whole());
    std::vector<AnimationInfo> animations;
    animations.reserve(entries.size());
    for (std::size_t index = 0; index < entries.size(); ++index) {
        animations.push_back({entries[index].name(), read_clip(reading, entries[index])});
    }
    return animations;
}

}  // namespace orrery::gltf
