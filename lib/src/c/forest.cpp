#include <orrery/c/forest.h>

#include "c/host.hpp"
#include "c/plain_calls.hpp"

#include <utility>

using namespace orrery;
using namespace orrery::c;
using detail::Channel;
using detail::PlainCalls;

struct OrreryForest {
    explicit OrreryForest(Host given) : host(std::move(given)) {}

    Host host;
    Forest value;
};

namespace {

/// One field of each of some transforms.
detail::Values field_at(detail::Values transforms, Channel channel, size_t offset) {
    const auto* const first = static_cast<const std::byte*>(transforms.data);
    return {channel, transforms.count != 0 ? first + offset : nullptr, transforms.count,
            transforms.stride};
}

}  // namespace

OrreryStatus orrery_forest_create(const uint32_t* parents, size_t count,
                                  const OrreryOptions* options, OrreryForest** forest,
                                  OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    Host host(call, call.output(forest).read(options));
    call.report_to(host.reporter);
    const std::span<const uint32_t> tree = call.array(parents, count);
    return call.run([&]() -> OrreryStatus {
        auto* const made = make_object<OrreryForest>(call, host.allocator, host);
        if (made == nullptr) {
            return ORRERY_ERROR_NO_MEMORY;
        }
        Result<Forest> result = Forest::create(tree, made->host.options());
        if (!result) {
            orrery_forest_destroy(made);
            return call.pass_on(Reporter::latest(), result.message());
        }
        made->value = *std::move(result);
        *forest = made;
        return ORRERY_OK;
    });
}

void orrery_forest_destroy(OrreryForest* forest) {
    if (forest != nullptr) {
        destroy_object(forest, forest->host.allocator);
    }
}

size_t orrery_forest_size(const OrreryForest* forest) {
    return forest != nullptr ? forest->value.size() : 0;
}

OrreryStatus orrery_forest_compose(const OrreryForest* forest, size_t count,
                                   const OrreryTransform* locals, size_t stride,
                                   const OrreryMatrixBuffer* out, OrreryRefusal* refusal) {
    Call call(__func__, forest, refusal);
    const detail::Values all = call.values(Channel::transform, locals, count, stride);
    const MatrixBuffer buffer = call.buffer(out);
    return call.run([&] {
        const detail::TransformFields fields{
            field_at(all, Channel::translation, offsetof(OrreryTransform, translation)),
            field_at(all, Channel::rotation, offsetof(OrreryTransform, rotation)),
            field_at(all, Channel::scale, offsetof(OrreryTransform, scale))};
        return PlainCalls::compose(forest->value, fields, buffer);
    });
}

OrreryStatus orrery_forest_compose_fields(const OrreryForest* forest, size_t count,
                                          const OrreryVec3* translations, size_t translation_stride,
                                          const OrreryQuat* rotations, size_t rotation_stride,
                                          const OrreryVec3* scales, size_t scale_stride,
                                          const OrreryMatrixBuffer* out, OrreryRefusal* refusal) {
    Call call(__func__, forest, refusal);
    const detail::TransformFields fields{
        call.values(Channel::translation, translations, count, translation_stride),
        call.values(Channel::rotation, rotations, count, rotation_stride),
        call.values(Channel::scale, scales, count, scale_stride)};
    const MatrixBuffer buffer = call.buffer(out);
    return call.run([&] { return PlainCalls::compose(forest->value, fields, buffer); });
}

OrreryStatus orrery_forest_compose_matrices(const OrreryForest* forest, size_t count,
                                            const OrreryMat4* locals, size_t stride,
                                            const OrreryMatrixBuffer* out, OrreryRefusal* refusal) {
    Call call(__func__, forest, refusal);
    const detail::Values matrices = call.values(Channel::matrix, locals, count, stride);
    const MatrixBuffer buffer = call.buffer(out);
    return call.run([&] { return PlainCalls::compose(forest->value, matrices, buffer); });
}
