// A member starts on the short way. But one that eases in still counts for so little that either
// way looks alike, so it takes the other at the joints that are about to swing far past half a
// turn.
#include "animation/pose/sign_keeper.hpp"

#include "animation/playback/stride.hpp"

#include <algorithm>

namespace orrery::detail {
namespace {

/// The most that a member counts while it is easing in.
constexpr double easing_share = 0.25;

/// How far to look ahead for a weight that is set by hand, and at how many moments.
constexpr double easing_seconds = 0.4;
constexpr int moments_ahead = 4;

/// The cosines of half of two angles: 60 degrees, within which the other way is of no use, and
/// 240, up to which the long way does no harm.
constexpr float near_cosine = 0.866F, far_cosine = -0.5F;

}  // namespace

void SignKeeper::follow_laps(Members lapped) {
    const std::span<const PlayingLayer> layers = playback_.layers();
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if ((lapped & member_bit(layers[playback_.timekeeper(i)].role.member)) != 0) {
            for (std::size_t page = 0; page < mixer_.page_count(); ++page) {
                signs_[page][layers[i].role.member] ^= signs_per_lap(i, page);
            }
        }
    }
}

JointSet SignKeeper::signs_per_lap(std::size_t layer, std::size_t page) {
    const ClipData* const clip = playback_.layers()[layer].clip.get();
    const ClipPage* const tracks = page_of(clip, page);
    const auto [start, length] = playback_.range(layer);
    return tracks != nullptr ? mixer_.signs_per_lap(*clip, *tracks, start, start + length) : 0;
}

void SignKeeper::settle(bool restarted) {
    Mix mix;
    playback_.describe(mix);
    const Mix::Census census = playback_.may_mix() && mix.sole_layer() == nullptr
                                   ? mix.census(playback_.settled)
                                   : Mix::Census{};
    playback_.settled = census.active;
    if (census.newcomers == 0) {
        return;
    }
    for (std::size_t page = 0; page < mixer_.page_count(); ++page) {
        mixer_.choose_signs(mix, census.newcomers, page, signs_[page]);
    }
    const auto shares = layer_shares(mix);
    mix.for_each_blend([&](const Mix::Blend& blend) {
        if (const float cover = mix.covers[blend.number];
            cover > 0 && cover <= easing_share && (mix.averaged(blend) & ~census.newcomers) == 0) {
            ease_in_blend(mix, blend);
            return;
        }
        for (std::size_t i = blend.first; i < blend.end; ++i) {
            const double rising = playback_.seconds_rising(i);
            const Members member = member_bit(mix.roles[i].member);
            // A layer that is all that its blend averages has nothing there to ease in against:
            // the rest pose takes no part, and its signs are whatever an earlier blend left.
            if ((census.newcomers & member) != 0 && mix.averaged(blend) != member &&
                !mix.roles[i].additive && shares[i] <= easing_share && (rising > 0 || !restarted)) {
                ease_in_layer(mix, blend, i, rising > 0 ? rising : easing_seconds);
            }
        }
    });
}

void SignKeeper::ease_in_blend(const Mix& mix, const Mix::Blend& blend) {
    Entrance entrance{member_bit(mix.rest_member(blend.number)),
                      playback_.fade(blend.number).left(), mix, mix};
    // The later blends were given their signs against what lies under this one, and keep them.
    for (std::size_t i = blend.first; i < blend.end; ++i) {
        const Role role = mix.roles[i];
        entrance.members |= role.additive || role.late ? 0 : member_bit(role.member);
    }
    entrance.without.uncover(blend.number + 1);
    entrance.alone.uncover(blend.number);
    entrance.alone.covers[blend.number] = 1;
    entrance.alone.blend_count = static_cast<std::uint8_t>(blend.number + 1);
    entrance.alone.layer_count = static_cast<std::uint8_t>(blend.end);
    for (std::size_t page = 0; page < mixer_.page_count(); ++page) {
        look_ahead(entrance, page);
    }
}

void SignKeeper::ease_in_layer(const Mix& mix, const Mix::Blend& blend, std::size_t layer,
                               double seconds) {
    Entrance entrance{member_bit(mix.roles[layer].member), seconds, mix, mix};
    entrance.without.uncover(blend.number);
    entrance.without.weights[layer] = 0;
    // The others make up its weight, since the rest pose may have no signs.
    float others = 0;
    for (std::size_t i = blend.first; i < blend.end; ++i) {
        others += entrance.without.is_averaged(i) ? mix.weights[i] : 0;
    }
    for (std::size_t i = blend.first; mix.is_averaged(layer) && i < blend.end; ++i) {
        if (entrance.without.is_averaged(i)) {
            entrance.without.weights[i] += mix.weights[layer] * (mix.weights[i] / others);
        }
    }
    entrance.alone.uncover(mix.blend_count);
    entrance.alone.covers[blend.number] = entrance.alone.weights[layer] = 1;
    entrance.alone.roles[layer].overlay = false;
    for (std::size_t page = 0; page < mixer_.page_count(); ++page) {
        look_ahead(entrance, page);
    }
}

void SignKeeper::look_ahead(Entrance& entrance, std::size_t page) {
    float least[page_joints], most[page_joints];
    std::fill_n(least, page_joints, 1.0F);
    std::fill_n(most, page_joints, -1.0F);
    for (int moment = 0; moment <= moments_ahead; ++moment) {
        const Signs signs = move_on(entrance, entrance.seconds * moment / moments_ahead, page);
        float cosines[page_joints];
        mixer_.compare(entrance.without, entrance.alone, signs, page, cosines);
        for (std::size_t joint = 0; joint < page_joints; ++joint) {
            least[joint] = std::min(least[joint], cosines[joint]);
            most[joint] = std::max(most[joint], cosines[joint]);
        }
        if (moment == 0 && *std::min_element(least, std::end(least)) > near_cosine) {
            return;
        }
    }
    JointSet other_way = 0;
    for (std::size_t joint = 0; joint < page_joints; ++joint) {
        const bool better =
            least[joint] < std::min(far_cosine, -most[joint]) && most[joint] < near_cosine;
        other_way |= static_cast<JointSet>(better) << joint;
    }
    for_each_joint(entrance.members,
                   [&](std::size_t member) { signs_[page][member] ^= other_way; });
}

Signs SignKeeper::move_on(Entrance& entrance, double later, std::size_t page) {
    Signs signs = signs_[page];
    const std::span<const PlayingLayer> layers = playback_.layers();
    for (std::size_t i = 0; i < layers.size(); ++i) {
        const std::size_t keeper = playback_.timekeeper(i);
        const Stride stride(playback_, i, layers[keeper].clock, playback_.rate(keeper, 0) * later);
        entrance.without.layers[i].time = entrance.alone.layers[i].time = stride.to;
        if (stride.wrap == Wrap::loop && static_cast<std::uint64_t>(stride.turns) % 2 != 0) {
            signs[layers[i].role.member] ^= signs_per_lap(i, page);
        }
    }
    return signs;
}

}  // namespace orrery::detail
