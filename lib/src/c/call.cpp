#include "c/call.hpp"

namespace orrery::c {

MatrixBuffer Call::buffer(const OrreryMatrixBuffer* out) {
    if (need(out); out == nullptr) {
        return {};
    }
    const MatrixFormat format =
        choice(out->format, {MatrixFormat::columns_4x4, MatrixFormat::rows_3x4});
    const std::size_t size = (format == MatrixFormat::rows_3x4 ? 12 : 16) * sizeof(float);
    check(out->stride == ORRERY_PACKED || (out->stride >= size && out->stride <= PTRDIFF_MAX),
          ORRERY_ERROR_BAD_STRIDE);
    return {array(static_cast<std::byte*>(out->data), out->bytes), out->stride, format};
}

OrreryStatus Call::pass_on(const Status& status, std::string_view message) const {
    const OrreryStatus number = status_of(status.error);
    describe_refusal(refusal_, {name_, number, status.index, status.node}, message);
    return number;
}

OrreryStatus Call::refuse_asset(std::string_view message) const {
    const OrreryStatus status =
        message == describe(Error::no_memory) ? ORRERY_ERROR_NO_MEMORY : ORRERY_ERROR_BAD_ASSET;
    describe_refusal(refusal_, {name_, status}, message);
    return status;
}

OrreryStatus Call::report_fault() const {
    const Fault fault{name_, fault_, fault_index_};
    describe_refusal(refusal_, fault, orrery_describe(fault_));
    if (reporter_ != nullptr) {
        reporter_->report(fault);
    }
    return fault_;
}

}  // namespace orrery::c
