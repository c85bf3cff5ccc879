#include "animation/pose/sampler.hpp"

#include <algorithm>
#include <cassert>

namespace orrery::detail {
namespace {

void copy_to_places(const Float4* values, const std::uint8_t* places, std::size_t count,
                    PosePage& out) {
    // Eight at a time, since a blend copies hundreds and the loop itself would be half of the work.
    std::size_t track = 0;
    for (; track + 8 <= count; track += 8) {
        for (std::size_t i = 0; i < 8; ++i) {
            out.values[places[track + i]] = values[track + i];
        }
    }
    for (; track < count; ++track) {
        out.values[places[track]] = values[track];
    }
}

void sample_rows(const PoseKernels& kernels, const Bundle& bundle, const KeySpan& keys,
                 PosePage& out) {
    const auto row = [&](std::size_t number) {
        return bundle.values.data() + number * bundle.width;
    };
    const std::uint8_t* const places = bundle.places.data();
    if (bundle.interpolation == Interpolation::linear) {
        const KeyPairs pairs{
            row(keys.reached), row(keys.reached + 1), {.all = keys.fraction}, places, bundle.width};
        (bundle.rotations ? kernels.sample_rotations : kernels.sample_vectors)(pairs, out);
    } else if (bundle.interpolation == Interpolation::step) {
        copy_to_places(row(keys.reached), places, bundle.width, out);
    } else {
        float fractions[max_bundle_width];
        double seconds[max_bundle_width];
        const std::size_t padded = (bundle.width + block_size - 1) / block_size * block_size;
        std::fill_n(fractions, padded, keys.fraction);
        std::fill_n(seconds, padded, keys.seconds);
        kernels.sample_splines({row(3 * keys.reached + 1),
                                row(3 * keys.reached + 4),
                                {fractions},
                                places,
                                bundle.width},
                               {row(3 * keys.reached + 2), row(3 * keys.reached + 3), seconds},
                               bundle.rotations, out);
    }
}

/// Brings the keys of a ragged bundle of splines side by side, for the kernels. `reached` has
/// the position of each one's key before.
void sample_ragged_splines(const PoseKernels& kernels, const Bundle& bundle, const KeyIndex& index,
                           const std::uint32_t* reached, double time, PosePage& out) {
    constexpr std::size_t capacity = 4 * block_size;
    Float4 before[capacity], leaving[capacity], arriving[capacity], after[capacity];
    float start[capacity], end[capacity], fractions[capacity];
    double seconds[capacity];

    const float* const times = index.times.data();
    const Float4* const values = bundle.values.data();
    for (std::size_t first = 0; first < bundle.width; first += capacity) {
        const std::size_t count = std::min(capacity, bundle.width - first);
        const std::size_t padded = (count + kernels.lanes - 1) & ~(kernels.lanes - 1);
        for (std::size_t track = 0; track < padded; ++track) {
            const std::size_t key = reached[first + track];
            start[track] = times[key];
            end[track] = times[key + 1];
            before[track] = values[3 * key + 1];
            leaving[track] = values[3 * key + 2];
            arriving[track] = values[3 * key + 3];
            after[track] = values[3 * key + 4];
        }
        kernels.find_fractions(start, end, time, count, seconds, fractions);
        const KeyPairs keys{before, after, {fractions}, bundle.places.data() + first, count};
        kernels.sample_splines(keys, {leaving, arriving, seconds}, bundle.rotations, out);
    }
}

void sample_ragged(const PoseKernels& kernels, const Bundle& bundle, const KeyIndex& index,
                   const Timeline& merged, double time, PosePage& out) {
    const KeyIndex::Span span = index.spans[merged.reached(time)];
    std::uint32_t reached[max_bundle_width + block_size];
    std::copy_n(&index.rows[span.row], bundle.width, reached);
    // The kernels' spare lanes get the first key.
    std::fill_n(reached + bundle.width, block_size, 0);
    for (std::size_t step = span.first_step; step < span.last_step; ++step) {
        ++reached[index.steps[step]];
    }
    if (bundle.interpolation == Interpolation::step) {
        for (std::size_t track = 0; track < bundle.width; ++track) {
            out.values[bundle.places[track]] = bundle.values[reached[track]];
        }
    } else if (bundle.interpolation == Interpolation::linear) {
        kernels.sample_ragged({index.times.data(), bundle.values.data(), reached,
                               bundle.places.data(), bundle.width, time},
                              bundle.rotations, out);
    } else {
        sample_ragged_splines(kernels, bundle, index, reached, time, out);
    }
}

}  // namespace

void sample_bundles(const PoseKernels& kernels, const ClipData& clip,
                    std::span<const Bundle> bundles, double time, PosePage& out) {
    KeySpan keys;
    std::size_t searched = clip.timelines.size();
    for (const Bundle& bundle : bundles) {
        assert(bundle.width <= max_bundle_width);
        if (bundle.ragged) {
            sample_ragged(kernels, bundle, *bundle.ragged, clip.timelines[bundle.timeline], time,
                          out);
            continue;
        }
        if (searched != bundle.timeline) {
            searched = bundle.timeline;
            keys = clip.timelines[searched].find(time);
        }
        sample_rows(kernels, bundle, keys, out);
    }
}

void copy_constants(const ClipPage& page, PosePage& out) {
    copy_to_places(page.constants.data(), page.constant_places.data(), page.constants.size(), out);
}

}  // namespace orrery::detail
