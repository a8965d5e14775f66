#include "scale/slab.hpp"

#include <map>

#include "array/core/placement.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "io/slab_file.hpp"

namespace pinion::scale {
namespace {

class ArraySource final : public Source {
public:
    ArraySource(const Array& part, std::int64_t first, std::int64_t total)
        : part_(part), first_(first), total_(total) {}

    ArrayForm form() const override { return ArrayForm::of(part_).slab(total_); }
    Array read(Rows rows) override { return dense_on_host(rows_of(part_, rows.from(first_))); }

private:
    Array part_;
    std::int64_t first_;
    std::int64_t total_;
};

/// Its rooms are views of the joined array, so a download lands where it belongs.
class ArraySink final : public Sink {
public:
    explicit ArraySink(Rows rows) : rows_(rows) {}

    void accept(Rows /*rows*/, const Array& /*room*/) override {}
    std::optional<Array> finish() override { return std::move(joined_); }

private:
    Array make_room(Rows rows, const ArrayForm& form) override {
        if (!joined_) {
            joined_ = host_array(form.slab(rows_.count()));
        }
        return rows_of(*joined_, rows.from(rows_.first));
    }

    Rows rows_;
    std::optional<Array> joined_;
};

class FileSource final : public Source {
public:
    explicit FileSource(const SlabFile& place) : reader_(place) {}

    ArrayForm form() const override { return reader_.form(); }
    std::optional<ImageInfo> info() const override { return reader_.info(); }
    Array read(Rows rows) override { return reader_.read(rows.first, rows.count()); }

private:
    SlabReader reader_;
};

/// A file is written in order, so a slab that comes early waits for those before it.
class FileSink final : public Sink {
public:
    FileSink(const SlabFile& place, std::int64_t rows) : place_(place), total_(rows) {
        SlabWriter::check_name(place);
    }

    void accept(Rows rows, const Array& room) override {
        early_.emplace(rows.first, room);
        while (const auto next = early_.extract(written_)) {
            writer_->write(next.mapped());
            written_ += next.mapped().extent(0);
        }
    }

    std::size_t backlog() const override { return early_.size(); }

    std::optional<Array> finish() override {
        writer_->commit();
        return std::nullopt;
    }

private:
    Array make_room(Rows /*rows*/, const ArrayForm& form) override {
        if (!writer_) {
            writer_.emplace(place_, form.slab(total_));
        }
        return host_array(form);
    }

    SlabFile place_;
    std::int64_t total_;
    std::optional<SlabWriter> writer_;
    std::map<std::int64_t, Array> early_;
    std::int64_t written_ = 0;
};

}  // namespace

Array rows_of(const Array& array, Rows rows) {
    return narrow(array, 0, rows.first, rows.count());
}

std::size_t row_bytes(const ArrayForm& form) {
    return static_cast<std::size_t>(form.slab(1).shape.product()) * size_of(form.type);
}

bool can_join(const ArrayForm& a, const ArrayForm& b) {
    return a.type == b.type && a.slab(0).shape == b.slab(0).shape;
}

Array host_array(const ArrayForm& form) {
    const Array array(form.type, form.shape);
    array.writable_host_bytes();
    return form.marked(array);
}

Array Sink::room_for(Rows rows, const ArrayForm& form) {
    if (form_ && !can_join(*form_, form)) {
        throw Error({"VALUE", form_->type != form.type ? "TYPE" : "SHAPE"},
                    "the results of slabs cannot be joined: one is {}, and that for rows {} to {} "
                    "is {}",
                    describe(*form_), rows.first, rows.end - 1, describe(form));
    }
    Array room = make_room(rows, form);
    form_ = form;
    return room;
}

std::unique_ptr<Source> array_source(const Array& part, std::int64_t first, std::int64_t total) {
    return std::make_unique<ArraySource>(part, first, total);
}

std::unique_ptr<Sink> array_sink(Rows rows) {
    return std::make_unique<ArraySink>(rows);
}

std::unique_ptr<Source> file_source(const SlabFile& place) {
    return std::make_unique<FileSource>(place);
}

std::unique_ptr<Sink> file_sink(const SlabFile& place, std::int64_t rows) {
    return std::make_unique<FileSink>(place, rows);
}

}  // namespace pinion::scale
