// `pinion::plot`, and the methods of the command that it makes. Its window is in library/tk/.

#include "tcl/plot/plot_command.hpp"

#include "base/bounds.hpp"
#include "plot/figure/navigation.hpp"
#include "plot/figure/output.hpp"
#include "tcl/core/encoding.hpp"
#include "tcl/core/interp_data.hpp"
#include "tcl/plot/plot.hpp"

namespace pinion::tcl {
namespace {

struct PlotCommand : Plot {
    Tcl_Command token = nullptr;
};

Obj list_of_reals(std::span<const double> values) {
    ListBuilder list;
    for (const double value : values) {
        list.add(make_real(value));
    }
    return list.list();
}

template <SeriesKind Kind>
std::int64_t add_series(Plot& self, Words words) {
    SeriesWords series(Kind);
    const std::size_t data = count_before_options(words);
    series.set_data(words.first(data));
    set_options(words.subspan(data), std::array{&series.options});
    return self.add(std::move(series));
}

void update_series(Plot& self, std::int64_t series, Words words) {
    self.update(series, words);
}

void remove_series(Plot& self, std::int64_t series) {
    self.remove(series);
}

void clear_panel(Plot& self) {
    self.clear();
}

std::size_t choose_panel(Plot& self, Words words) {
    if (count_before_options(words) == 0) {
        return self.choose_panel(std::nullopt, words);
    }
    return self.choose_panel(integer_of(words.front()), words.subspan(1));
}

Obj configure_plot(Plot& self, Words pairs) {
    if (pairs.empty()) {
        return self.options();
    }
    self.configure(pairs);
    return {};
}

Obj plot_option(Plot& self, std::string_view name) {
    return self.option(name);
}

void save_plot(Plot& self, Tcl_Obj* name, const OptionValues& options) {
    plot::save(self.changing(), native_path_of(name), options.real("-dpi", 24, 2400));
}

void save_method(Plot& self, Tcl_Obj* name, Words pairs) {
    OptionValues options{{"-dpi", ""}};
    set_options(pairs, std::array{&options});
    save_plot(self, name, options);
}

Array plot_pixels(Plot& self) {
    return plot::pixels_of(self.layout(), self.figure().size());
}

Obj plot_view(Plot& self) {
    const plot::Frame& frame = self.layout().panel(self.current_panel()).frame();
    const auto ends_of = [](const plot::Mapping& mapping) {
        return list_of_reals(std::array{value_at(mapping.span().from, mapping.scale()),
                                        value_at(mapping.span().to, mapping.scale())});
    };
    const auto whole_pixels = [](std::initializer_list<double> lengths) {
        ListBuilder list;
        for (const double length : lengths) {
            list.add(make_integer(std::llround(length)));
        }
        return list.list();
    };
    const plot::Box& area = frame.area;
    const plot::Size size = self.figure().size();
    return ListBuilder()
        .put("x", ends_of(frame.x))
        .put("y", ends_of(frame.y))
        .put("area", whole_pixels({area.left, area.top, area.right, area.bottom}))
        .put("size", whole_pixels({size.width, size.height}))
        .list();
}

plot::Point pixel_place(double x, double y) {
    constexpr double farthest = 1e6;
    return {check_between("x", x, -farthest, farthest), check_between("y", y, -farthest, farthest)};
}

/// By default, the middle of the current panel.
plot::Point pointer_of(Plot& self, std::optional<double> x, std::optional<double> y) {
    const plot::Point middle = self.layout().panel(self.current_panel()).frame().area.centre();
    return pixel_place(x.value_or(middle.x), y.value_or(middle.y));
}

void zoom_plot(Plot& self, double factor, std::optional<double> x, std::optional<double> y) {
    check_between("factor", factor, 1e-9, 1e9);
    const plot::Move move = zoomed(self.figure(), self.layout(), pointer_of(self, x, y), factor);
    move.apply_to(self.changing());
}

void pan_plot(Plot& self, double right, double down, std::optional<double> x,
              std::optional<double> y) {
    const plot::Move move =
        panned(self.figure(), self.layout(), pointer_of(self, x, y), pixel_place(right, down));
    move.apply_to(self.changing());
}

void zoom_plot_to(Plot& self, double x1, double y1, double x2, double y2) {
    const plot::Move move = zoomed_to(self.layout(), pixel_place(x1, y1), pixel_place(x2, y2));
    move.apply_to(self.changing());
}

void reset_view(Plot& self) {
    for (plot::Panel& panel : self.changing().panels) {
        panel.x_view = panel.y_view = std::nullopt;
        panel.label_room = 0;
    }
}

Obj read_plot(Plot& self, double x, double y) {
    const auto readout = read_out(self.figure(), self.layout(), pixel_place(x, y));
    ListBuilder dict;
    if (!readout) {
        return dict.list();
    }
    dict.put("panel", make_unsigned(readout->panel))
        .put("x", make_real(readout->values.x))
        .put("y", make_real(readout->values.y))
        .put("text", make_text_from_utf8(readout->text));
    if (const std::optional<plot::Reading>& sample = readout->sample) {
        ListBuilder index;
        for (const std::int64_t part : sample->index) {
            index.add(make_integer(part));
        }
        dict.put("series", make_integer(readout->group))
            .put("column", make_unsigned(readout->series))
            .put("index", index.list())
            .put("place", list_of_reals(std::array{readout->place.x, readout->place.y}));
        if (!sample->values.empty()) {
            dict.put("value", list_of_reals(sample->values));
        }
    }
    return dict.list();
}

void destroy_plot(Tcl_Interp* interp, PlotCommand& self) {
    Tcl_DeleteCommandFromToken(interp, self.token);
}

constexpr Subcommand plot_methods[] = {
    subcommand<add_series<SeriesKind::line>>("line", "?x? y ?-option value ...?"),
    subcommand<add_series<SeriesKind::points>>("points", "?x? y ?-option value ...?"),
    subcommand<add_series<SeriesKind::bars>>("bars", "?x? y ?-option value ...?"),
    subcommand<add_series<SeriesKind::histogram>>("histogram", "values ?-option value ...?"),
    subcommand<add_series<SeriesKind::image>>("image", "image ?-option value ...?"),
    subcommand<update_series>("update", "series ?x? ?y? ?-option value ...?"),
    subcommand<remove_series>("remove", "series"),
    subcommand<clear_panel>("clear", ""),
    subcommand<choose_panel>("panel", "?index? ?-option value ...?"),
    subcommand<configure_plot>("configure", "?-option value ...?"),
    subcommand<plot_option>("cget", "option"),
    subcommand<save_method>("save", "name ?-dpi dots?"),
    subcommand<plot_pixels>("pixels", ""),
    subcommand<plot_view>("view", ""),
    subcommand<zoom_plot>("zoom", "factor ?x y?"),
    subcommand<pan_plot>("pan", "right down ?x y?"),
    subcommand<zoom_plot_to>("zoomto", "x1 y1 x2 y2"),
    subcommand<reset_view>("reset", ""),
    subcommand<read_plot>("at", "x y"),
    subcommand<destroy_plot>("destroy", ""),
};

int run_plot_method(ClientData data, Tcl_Interp* interp, int count, Tcl_Obj* const* words) {
    return run_subcommand(interp, plot_methods, Words(words, static_cast<std::size_t>(count)),
                          static_cast<PlotCommand*>(data));
}

Obj command_for(Tcl_Interp* interp, std::unique_ptr<PlotCommand> self) {
    struct Count {
        std::int64_t plots = 0;
    };
    const std::string name =
        fmt::format("::pinion::plots::{}", ++interp_data<Count>(interp, "pinion plots").plots);
    PlotCommand* const owned = self.release();
    owned->token =
        Tcl_CreateObjCommand(interp, name.c_str(), run_plot_method, owned,
                             [](ClientData data) { delete static_cast<PlotCommand*>(data); });
    return make_text(name);
}

Obj window_for(Tcl_Interp* interp, std::unique_ptr<PlotCommand> self, Tcl_Obj* window) {
    const Obj path = make_text(text_of(window));
    if (Tcl_PkgRequire(interp, "pinion::tk", PINION_VERSION, 1) == nullptr) {
        throw Unwind{};
    }
    const Obj call = make_list(std::array{make_text("::pinion::internal::view::OpenPlot"),
                                          command_for(interp, std::move(self)), path});
    check_tcl(evaluate_script(interp, call.get()));
    return Tcl_GetObjResult(interp);
}

SeriesKind kind_among(Words pairs) {
    OptionValues options{{"-kind", "line"}};
    for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
        if (text_of(pairs[i]) == "-kind") {
            options.set("-kind", pairs[i + 1]);
        }
    }
    return options.choice<SeriesKind>("-kind", {"line", "points", "bars", "histogram", "image"});
}

Obj new_plot(Tcl_Interp* interp, Words words) {
    const Words data = words.first(count_before_options(words));
    const Words pairs = words.subspan(data.size());
    auto self = std::make_unique<PlotCommand>();
    OptionValues call{{"-kind", ""}, {"-file", ""}, {"-dpi", ""}, {"-window", ""}};
    // An empty name is then an error, and is not taken for none.
    call.set("-file", {});
    if (data.empty()) {
        self->configure(pairs, {&call});
    } else {
        SeriesWords series(kind_among(pairs));
        series.set_data(data);
        self->configure(pairs, {&call, &series.options});
        self->add(std::move(series));
    }

    Tcl_Obj* const file = call["-file"];
    Tcl_Obj* const window = call.given("-window");
    if (file != nullptr ? window != nullptr : call.given("-dpi") != nullptr) {
        throw Error({"USAGE"}, "{}",
                    file != nullptr ? "-file and -window do not go together" : "-dpi needs -file");
    }
    if (file != nullptr) {
        save_plot(*self, file, call);
        return {};
    }
    return window != nullptr ? window_for(interp, std::move(self), window)
                             : command_for(interp, std::move(self));
}

}  // namespace

void install_plot_command(Tcl_Interp* interp) {
    create_command<new_plot>(interp, "::pinion::plot", "?x? ?y? ?-option value ...?");
}

}  // namespace pinion::tcl
