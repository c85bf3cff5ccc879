#include "scenes/figure/outfit.hpp"

#include "framework/random.hpp"

namespace demo {
namespace {

constexpr std::array skin_tones{rgb(0xFFD9B8), rgb(0xF5C59E), rgb(0xE8B088),
                                rgb(0xC98D62), rgb(0xA06A44), rgb(0x7A4E34)};
constexpr std::array hair_tones{rgb(0x2B2024), rgb(0x3E2A22), rgb(0x5E3B24), rgb(0x8A5429),
                                rgb(0xC4602A), rgb(0xE8BE62), rgb(0x33262A), rgb(0xD8D5D0)};
constexpr std::array shirt_tones{rgb(0xE5533D), rgb(0xF2913D), rgb(0xF7C948), rgb(0x6FB25A),
                                 rgb(0x2FA39A), rgb(0x3F8FD2), rgb(0x3C5CA8), rgb(0x9068B8),
                                 rgb(0xEE8AA0), rgb(0xF7F1E3), rgb(0xF7F1E3), rgb(0xB83A4B),
                                 rgb(0x8CCBE0)};
constexpr std::array trouser_tones{rgb(0x34466B), rgb(0x4A6A9A), rgb(0x3A3A46), rgb(0x6E513C),
                                   rgb(0xC2A878), rgb(0x56684A), rgb(0x7D3F45)};
constexpr std::array festive_tones{rgb(0xFF4B4B), rgb(0xFFC83D), rgb(0x3DB8FF),
                                   rgb(0xFF7AB8), rgb(0x5ED67A), rgb(0xFF8A3D)};
constexpr Colour ink = rgb(0x262029);
constexpr Colour linen = rgb(0xFAF4E6);
constexpr Colour leather = rgb(0x7A4A2B);
constexpr Colour wicker = rgb(0xD9A95F);

/// The levels of detail at which a block is drawn.
struct DetailRange {
    Detail finest;
    Detail coarsest;
};
constexpr DetailRange closest{Detail::finest, Detail::finest};
constexpr DetailRange close_up{Detail::finest, Detail::fine};
constexpr DetailRange jointed{Detail::finest, Detail::plain};
constexpr DetailRange mostly{Detail::finest, Detail::coarse};
constexpr DetailRange always{Detail::finest, Detail::speck};
constexpr DetailRange only_plain{Detail::plain, Detail::plain};
constexpr DetailRange only_coarse{Detail::coarse, Detail::coarse};
constexpr DetailRange only_speck{Detail::speck, Detail::speck};

class OutfitBuilder {
public:
    OutfitBuilder(Outfit& outfit, std::uint64_t seed, std::optional<Colour> shirt)
        : outfit_(outfit),
          random_(seed),
          skin_(random_.pick(skin_tones)),
          hair_(random_.pick(hair_tones)),
          shirt_(shirt.value_or(random_.pick(shirt_tones))),
          trousers_(random_.pick(trouser_tones)),
          dress_(random_.chance(0.3F)) {}

    void add_trunk() {
        add(close_up, body::waist, {0, 0.09F, 0}, {0.42F, 0.22F, 0.25F}, shirt_);
        add(close_up, body::chest, {0, 0.14F, 0}, {0.43F, 0.28F, 0.26F}, shirt_);
        add(only_plain, body::chest, {0, 0.05F, 0}, {0.43F, 0.46F, 0.26F}, shirt_);
        add(only_coarse, body::chest, {0, 0.01F, 0}, {0.56F, 0.54F, 0.27F}, shirt_);
        add(only_speck, body::pelvis, {0, -0.1F, 0}, {0.48F, 1.25F, 0.28F}, shirt_);
        if (dress_) {
            add(jointed, body::skirt_front, {0, -0.19F, -0.06F}, {0.49F, 0.38F, 0.22F}, shirt_);
            add(jointed, body::skirt_back, {0, -0.19F, 0.05F}, {0.48F, 0.38F, 0.22F}, shirt_);
            add(only_coarse, body::pelvis, {0, -0.11F, -0.02F}, {0.49F, 0.38F, 0.39F}, shirt_);
            add(close_up, body::waist, {0, 0.03F, 0}, {0.45F, 0.07F, 0.28F}, linen);
            return;
        }
        add(jointed, body::pelvis, {0, 0.01F, 0}, {0.41F, 0.16F, 0.24F}, trousers_);
        const Colour trim = random_.pick(shirt_tones);
        switch (random_.below(5)) {
            case 0: add(jointed, body::chest, {0, 0.07F, 0}, {0.44F, 0.1F, 0.27F}, linen); break;
            case 1:
                add(close_up, body::chest, {0, 0.12F, -0.13F}, {0.13F, 0.31F, 0.02F}, linen);
                break;
            case 2:
                add(jointed, body::pack, {0, -0.18F, 0.07F}, {0.32F, 0.36F, 0.16F}, trim);
                break;
            case 3:
                add(close_up, body::chest, {0, 0.27F, 0}, {0.33F, 0.08F, 0.31F}, trim);
                add(close_up, body::chest, {0.08F, 0.14F, -0.14F}, {0.09F, 0.22F, 0.03F}, trim);
                break;
            default: break;
        }
    }

    void add_limbs() {
        const Colour forearm = random_.chance(0.5F) ? skin_ : shirt_;
        const Colour thigh = dress_ ? skin_ : trousers_;
        const Colour shin = dress_ || random_.chance(0.2F) ? skin_ : trousers_;
        const Colour shoe = random_.pick(std::array{ink, leather, linen});
        for (const body::Side& side : {body::left, body::right}) {
            add(jointed, side.shoulder, {0, -0.09F, 0}, {0.135F, 0.31F, 0.15F}, shirt_);
            add(close_up, side.elbow, {0, -0.09F, 0}, {0.115F, 0.24F, 0.125F}, forearm);
            add(close_up, side.hand, {0, -0.035F, 0}, {0.07F, 0.09F, 0.115F}, skin_);
            for (std::size_t bone = 0; bone < 2 * body::digit_count; ++bone) {
                add(closest, side.digit(bone / 2, bone % 2 != 0), {0, -0.02F, 0},
                    {0.036F, 0.05F, 0.033F}, skin_);
            }
            add(only_plain, side.elbow, {0, -0.14F, 0}, {0.115F, 0.33F, 0.125F}, forearm);
            add(jointed, side.hip, {0, -0.19F, 0}, {0.175F, 0.4F, 0.19F}, thigh);
            add(close_up, side.knee, {0, -0.17F, 0}, {0.15F, 0.38F, 0.16F}, shin);
            add(close_up, side.foot, {0, -0.03F, -0.005F}, {0.165F, 0.1F, 0.19F}, shoe);
            add(close_up, side.toes, {0, 0.005F, -0.04F}, {0.16F, 0.07F, 0.1F}, shoe);
            add(only_plain, side.knee, {0, -0.21F, 0}, {0.155F, 0.45F, 0.17F}, shin);
            add(only_coarse, side.hip, {0, -0.39F, 0.05F}, {0.18F, 0.76F, 0.19F}, thigh);
        }
    }

    void add_head() {
        add(mostly, body::head, {0, 0.18F, 0}, {0.36F, 0.35F, 0.34F}, skin_);
        add(only_speck, body::head, {0, 0.2F, 0}, {0.37F, 0.4F, 0.36F}, hair_);
        for (const float side : {-1.0F, 1.0F}) {
            add(jointed, body::eyes, {0.08F * side, 0, -0.17F}, {0.045F, 0.07F, 0.014F}, ink);
        }
        if (!dress_ && random_.chance(0.2F)) {
            add(jointed, body::jaw, {0, -0.06F, -0.14F}, {0.3F, 0.14F, 0.1F}, hair_);
        } else {
            add(close_up, body::head, {0, 0.08F, -0.17F}, {0.09F, 0.022F, 0.012F}, rgb(0xA8483E));
            add(closest, body::jaw, {0, -0.02F, -0.17F}, {0.08F, 0.02F, 0.03F}, rgb(0xA8483E));
        }
        const float length = dress_ && random_.chance(0.5F) ? 0.42F : 0.24F;
        if (length < 0.3F && random_.chance(dress_ ? 0.9F : 0.12F)) {
            add(jointed, body::ponytail, {0, -0.08F, 0.02F}, {0.13F, 0.21F, 0.1F}, hair_);
            add(jointed, body::ponytail_tip, {0, -0.07F, 0.02F}, {0.09F, 0.17F, 0.08F}, hair_);
        }
        add(jointed, body::head, {0, 0.31F - length / 2, 0.1F}, {0.385F, length, 0.19F}, hair_);
        add_hat_or_hair();
    }

    void add_prop() {
        const Colour bright = random_.pick(festive_tones);
        outfit_.gesture = Gesture::hold_up;
        switch (outfit_.prop) {
            case Prop::nothing: outfit_.gesture = Gesture::wave; break;
            case Prop::balloon:
                add(jointed, prop_part, {0, 0.55F, 0}, {0.014F, 1.15F, 0.014F}, linen);
                add(always, prop_part, {0, 1.38F, 0}, {0.4F, 0.34F, 0.4F}, bright);
                add(jointed, prop_part, {0, 1.37F, 0}, {0.29F, 0.5F, 0.29F}, bright);
                break;
            case Prop::parasol:
                add(jointed, prop_part, {0, 0.42F, 0}, {0.03F, 1.1F, 0.03F}, leather);
                add(always, prop_part, {0, 0.86F, 0}, {1, 0.05F, 0.72F}, bright);
                add(mostly, prop_part, {0, 0.862F, 0}, {0.72F, 0.06F, 1}, bright);
                add(mostly, prop_part, {0, 0.92F, 0}, {0.6F, 0.07F, 0.6F}, linen);
                add(jointed, prop_part, {0, 0.98F, 0}, {0.28F, 0.06F, 0.28F}, bright);
                break;
            case Prop::flag:
                add(mostly, prop_part, {0, 0.55F, 0}, {0.03F, 1.4F, 0.03F}, leather);
                add(always, prop_part, {0, 1.05F, 0.27F}, {0.02F, 0.36F, 0.52F}, bright);
                add(jointed, prop_part, {0, 1.05F, 0.272F}, {0.03F, 0.1F, 0.52F}, linen);
                break;
            case Prop::flowers:
                add(jointed, prop_part, {0, 0.07F, 0}, {0.07F, 0.32F, 0.07F}, rgb(0x4F9A45));
                add(mostly, prop_part, {0, 0.26F, 0}, {0.22F, 0.11F, 0.22F}, bright);
                add(close_up, prop_part, {0.02F, 0.33F, 0}, {0.11F, 0.07F, 0.11F}, linen);
                break;
            case Prop::basket:
                outfit_.gesture = Gesture::hold_low;
                add(close_up, prop_part, {0, -0.09F, 0}, {0.03F, 0.16F, 0.05F}, leather);
                add(mostly, prop_part, {0.02F, -0.27F, 0}, {0.22F, 0.2F, 0.38F}, wicker);
                add(jointed, prop_part, {0.02F, -0.16F, 0}, {0.17F, 0.06F, 0.31F}, bright);
                break;
            case Prop::suitcase:
                outfit_.gesture = Gesture::hold_low;
                add(mostly, prop_part, {0, -0.24F, 0}, {0.14F, 0.35F, 0.5F}, leather);
                add(close_up, prop_part, {0, -0.235F, 0}, {0.15F, 0.37F, 0.07F}, wicker);
                break;
            case Prop::crate:
                outfit_.gesture = Gesture::hold_in_both;
                add(mostly, prop_part, {-0.28F, 0.03F, -0.02F}, {0.47F, 0.26F, 0.36F}, wicker);
                add(jointed, prop_part, {-0.28F, 0.18F, -0.02F}, {0.39F, 0.07F, 0.28F}, bright);
                break;
        }
    }

private:
    void add_hat_or_hair() {
        const Colour cloth = random_.pick(shirt_tones);
        switch (random_.below(10)) {
            case 0:  // A straw hat.
                add(mostly, body::head, {0, 0.32F, 0}, {0.6F, 0.035F, 0.58F}, rgb(0xEED28A));
                add(jointed, body::head, {0, 0.4F, 0}, {0.35F, 0.13F, 0.33F}, rgb(0xEED28A));
                add(close_up, body::head, {0, 0.36F, 0}, {0.37F, 0.05F, 0.35F}, cloth);
                break;
            case 1:  // A cap.
                add(mostly, body::head, {0, 0.35F, 0}, {0.4F, 0.13F, 0.4F}, cloth);
                add(jointed, body::head, {0, 0.3F, -0.26F}, {0.34F, 0.03F, 0.16F}, cloth);
                break;
            case 2:  // A bun, or a top hat.
                add(mostly, body::head, {0, 0.34F, 0.01F}, {0.4F, 0.11F, 0.39F}, hair_);
                if (dress_) {
                    add(jointed, body::head, {0, 0.44F, 0.1F}, {0.17F, 0.15F, 0.17F}, hair_);
                } else if (random_.chance(0.4F)) {
                    add(jointed, body::head, {0, 0.39F, 0}, {0.48F, 0.03F, 0.46F}, ink);
                    add(mostly, body::head, {0, 0.53F, 0}, {0.29F, 0.27F, 0.28F}, ink);
                }
                break;
            default:
                add(mostly, body::head, {0, 0.34F, 0.01F}, {0.4F, 0.11F, 0.39F}, hair_);
                add(close_up, body::head, {random_.between(-0.09F, 0.09F), 0.27F, -0.175F},
                    {0.2F, 0.06F, 0.03F}, hair_);
        }
    }

    void add(DetailRange range, std::uint8_t part, glm::vec3 centre, glm::vec3 size,
             Colour colour) {
        const auto last = static_cast<std::size_t>(range.coarsest);
        for (auto level = static_cast<std::size_t>(range.finest); level <= last; ++level) {
            outfit_.levels[level].push_back({centre, size, colour, part});
        }
    }

    Outfit& outfit_;
    Random random_;
    Colour skin_;
    Colour hair_;
    Colour shirt_;
    Colour trousers_;
    bool dress_;
};

}  // namespace

Outfit make_outfit(std::uint64_t seed, Prop prop, std::optional<Colour> shirt) {
    Outfit outfit;
    outfit.prop = prop;
    OutfitBuilder builder(outfit, seed, shirt);
    builder.add_trunk();
    builder.add_limbs();
    builder.add_head();
    builder.add_prop();
    return outfit;
}

}  // namespace demo
