#include "array/device/launch.hpp"

#include <algorithm>

#include "array/graph/donation.hpp"

namespace pinion {

Launch::Launch(Device& device, const Program& program, const Traversal& traversal)
    : device_(device), is_long_(traversal.is_long) {
    constexpr std::size_t usual_arguments = 31;
    arguments_.reserve(usual_arguments);
    const std::array all_loops{&traversal.outer, &traversal.middle};
    for (const Loops* loops : all_loops) {
        for (std::size_t loop = loops->size(); loop-- > 1;) {
            add_index(loops->extents[loop]);
        }
    }
    const std::vector<Storage*> donors = find_donors(program, device);
    for (std::size_t i = 0; i < program.streams().size(); ++i) {
        const Stream& stream = program.streams()[i];
        if (stream.is_memory()) {
            add(buffer_of(stream, donors.empty() ? nullptr : donors[i]));
        }
        add_index(stream.array.offset());
        for (const Loops* loops : all_loops) {
            for (std::size_t loop = 0; loop < loops->size(); ++loop) {
                add_index(loops->stride(stream.array.layout(), loop));
            }
        }
        if (row_stride(traversal, stream) == RowStride::strided) {
            add_index(traversal.stride(stream));
        }
    }
    for (const Scalar& constant : program.constants()) {
        add(KernelArg::bytes(constant.data(), size_of(constant.type())));
    }
    for (const Array& table : program.tables()) {
        add(table.input(device));
        add(table.offset());
    }
}

KernelArg Launch::buffer_of(const Stream& stream, Storage* donor) {
    const Array& array = stream.array;
    if (stream.use == Step::Form::load) {
        return {array.buffer(device_), std::min(array.bytes(), array.storage().bytes())};
    }
    if (!stream.resolves) {
        return array.output(device_);
    }
    if (donor != nullptr) {
        outputs_.push_back({&array.storage(), {}, donor});
        return {donor->buffer(device_, Access::read), array.bytes()};
    }
    outputs_.push_back({&array.storage(), device_.allocate(array.bytes()), nullptr});
    return {outputs_.back().block.buffer(), array.bytes()};
}

void Launch::run(const Kernel& kernel, const Range& range) {
    device_.launch(kernel, range, arguments_);
    for (auto& [storage, block, donor] : outputs_) {
        storage->resolve(device_, donor != nullptr ? donor->surrender() : std::move(block));
    }
}

}  // namespace pinion
