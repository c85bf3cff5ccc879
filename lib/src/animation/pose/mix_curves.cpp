#include "animation/pose/mix_curves.hpp"

#include <orrery/animation/playing.hpp>

#include "animation/instances/rig_calls.hpp"
#include "binding/edits.hpp"
#include "jobs/zone.hpp"

#include <algorithm>
#include <bitset>
#include <limits>

namespace orrery {
namespace detail {
namespace {

/// Mixes a run of curves that is short enough for the stack.
class CurveMixer {
public:
    static constexpr std::size_t capacity = 256;

    CurveMixer(const Mix& mix, std::span<const CurveInfo> known, std::size_t first,
               std::size_t count)
        : mix_(mix), known_(known), first_(first), count_(count) {}

    void run(std::span<const float> held, float* out) const {
        Values values, above;
        for (std::size_t i = 0; i < count_; ++i) {
            values[i] = first_ + i < held.size() ? held[first_ + i] : rest(i);
        }
        mix_.for_each_blend([&](const Mix::Blend& blend) {
            if (const double cover = mix_.covers[blend.number]; cover > 0) {
                average(blend, above);
                lay_over(blend, false, above);
                for (std::size_t i = 0; i < count_; ++i) {
                    values[i] = towards(values[i], above[i], cover);
                }
            }
            lay_over(blend, true, values);
        });
        constexpr double most = std::numeric_limits<float>::max();
        for (std::size_t i = 0; i < count_; ++i) {
            out[i] = static_cast<float>(std::clamp(values[i], -most, most));
        }
    }

private:
    using Values = std::array<double, capacity>;

    static double towards(double from, double to, double weight) {
        return weight == 1 ? to : from + (to - from) * weight;
    }

    double rest(std::size_t i) const {
        return first_ + i < known_.size() ? known_[first_ + i].rest : 0;
    }

    std::optional<std::size_t> joint(std::size_t i) const {
        return first_ + i < known_.size() ? known_[first_ + i].joint : std::nullopt;
    }

    /// Sets what the layer keys, and says which those are. The others are at rest.
    std::bitset<capacity> sample(std::size_t layer, Values& out) const {
        for (std::size_t i = 0; i < count_; ++i) {
            out[i] = mix_.roles[layer].additive ? 0 : rest(i);
        }
        std::bitset<capacity> keyed;
        if (const ClipData* clip = mix_.layers[layer].clip) {
            clip->curves.sample(mix_.layers[layer].time, [&](std::size_t number, double value) {
                if (number >= first_ && number - first_ < count_) {
                    out[number - first_] = value;
                    keyed.set(number - first_);
                }
            });
        }
        return keyed;
    }

    void average(const Mix::Blend& blend, Values& out) const {
        std::fill_n(out.begin(), count_, 0);
        double total = 0;
        for (std::size_t layer = blend.first; layer < blend.end; ++layer) {
            if (mix_.is_averaged(layer)) {
                Values values;
                sample(layer, values);
                total += mix_.weights[layer];
                for (std::size_t i = 0; i < count_; ++i) {
                    out[i] = towards(out[i], values[i], mix_.weights[layer] / total);
                }
            }
        }
        for (std::size_t i = 0; total < full_weight && i < count_; ++i) {
            out[i] = towards(out[i], rest(i), 1 - total);
        }
    }

    void lay_over(const Mix::Blend& blend, bool late, Values& out) const {
        for (std::size_t layer = blend.first; layer < blend.end; ++layer) {
            const Role role = mix_.roles[layer];
            if (!role.overlay || role.late != late || mix_.weights[layer] == 0) {
                continue;
            }
            Values values;
            const std::bitset<capacity> keyed = sample(layer, values);
            for (std::size_t i = 0; i < count_; ++i) {
                const double weight =
                    keyed[i] || joint(i) ? mix_.overlay_weight(layer, joint(i)) : 0;
                out[i] = role.additive ? out[i] + values[i] * weight
                                       : towards(out[i], values[i], weight);
            }
        }
    }

    const Mix& mix_;
    std::span<const CurveInfo> known_;
    std::size_t first_, count_;
};

struct CurveJob {
    const InstanceTable& table;
    std::span<const CurveInfo> known;
    std::span<const Instance> instances;
    std::span<float> values;

    void write(std::size_t first, std::size_t count) const {
        const StandardFloatMode mode;
        const std::size_t each = values.size() / instances.size();
        for (std::size_t i = first; i < first + count; ++i) {
            Mix space;
            mix_curves(*table.shown(instances[i].index(), space).mix, known, table.held,
                       values.subspan(i * each, each));
        }
    }
};

}  // namespace

std::size_t curve_count(const Mix& mix, const HeldPoses& held) {
    std::size_t count = mix.held != no_index ? held.curves(mix.held).size() : 0;
    for (const Mix::Sample& layer : std::span(mix.layers, mix.layer_count)) {
        count = std::max(count, layer.clip != nullptr ? layer.clip->curves.count() : 0);
    }
    return count;
}

void mix_curves(const Mix& mix, std::span<const CurveInfo> known, const HeldPoses& held,
                std::span<float> out) {
    for (std::size_t first = 0; first < out.size(); first += CurveMixer::capacity) {
        CurveMixer(mix, known, first, std::min(out.size() - first, CurveMixer::capacity))
            .run(mix.held != no_index ? held.curves(mix.held) : std::span<const float>(),
                 &out[first]);
    }
}

}  // namespace detail

Status write_curves(const Rig& rig, const Hierarchy& scene, std::span<const Instance> instances,
                    std::span<float> values) noexcept {
    const detail::Zone zone(detail::profiler(detail::Access::scene(scene)), "Orrery write_curves");
    constexpr std::size_t grain = 4096;  // In curves.
    const detail::InstanceTable* const table = detail::RigAccess::table(rig);
    for (std::size_t i = 0; i < instances.size(); ++i) {
        if (detail::state_of(table, instances[i]) == nullptr) {
            return detail::refuse_call(scene, "write_curves", Error::dead_handle, i);
        }
    }
    if (instances.empty() || values.empty()) {
        return {};
    }
    if (values.size() % instances.size() != 0) {
        return detail::refuse_call(scene, "write_curves", Error::size_mismatch);
    }
    const detail::CurveJob job{*table, rig.skeleton().curves(), instances, values};
    detail::parallel_for(
        detail::Access::scene(scene), instances.size(),
        grain / (values.size() / instances.size()) + 1,
        [](const void* self, std::size_t first, std::size_t count) noexcept {
            static_cast<const detail::CurveJob*>(self)->write(first, count);
        },
        &job);
    return {};
}

}  // namespace orrery
