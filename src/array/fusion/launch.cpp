#include "array/fusion/launch.hpp"

#include <algorithm>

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
    for (const Stream& stream : program.streams()) {
        if (stream.is_memory()) {
            add(buffer_of(stream));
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

KernelArg Launch::buffer_of(const Stream& stream) {
    const Array& array = stream.array;
    if (stream.use == Step::Form::load) {
        return {array.buffer(device_), std::min(array.bytes(), array.storage().bytes())};
    }
    if (!stream.resolves) {
        return array.output(device_);
    }
    outputs_.emplace_back(&array.storage(), device_.allocate(array.bytes()));
    return {outputs_.back().second.buffer(), array.bytes()};
}

void Launch::run(const Kernel& kernel, const Range& range) {
    device_.launch(kernel, range, arguments_);
    for (auto& [storage, block] : outputs_) {
        storage->resolve(device_, std::move(block));
    }
}

}  // namespace pinion
