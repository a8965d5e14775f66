#include "tcl/plot/plot.hpp"

#include "base/error.hpp"

namespace pinion::tcl {
namespace {

constexpr std::int64_t most_panels = 256;

OptionValues figure_defaults() {
    return {{"-width", ""},   {"-height", ""},         {"-heading", ""},   {"-columns", "1"},
            {"-sharex", "0"}, {"-font", "sans-serif"}, {"-fontsize", "13"}};
}

OptionValues panel_defaults() {
    return {{"-title", ""},        {"-xlabel", ""},    {"-ylabel", ""}, {"-xscale", "linear"},
            {"-yscale", "linear"}, {"-xrange", ""},    {"-yrange", ""}, {"-legend", "top"},
            {"-grid", "1"},        {"-aspect", "auto"}};
}

plot::FigureOptions figure_options_of(const OptionValues& values) {
    constexpr std::int64_t longest_side = 16384;
    return {values.integer("-width", 1, longest_side),
            values.integer("-height", 1, longest_side),
            {values.text("-font"), values.real("-fontsize", 4, 200).value_or(13)},
            values.text("-heading"),
            static_cast<std::size_t>(values.integer("-columns", 1, most_panels).value_or(1)),
            boolean_of(values["-sharex"])};
}

plot::Limits limits_from(Tcl_Obj* word, std::string_view name) {
    const Words ends = items_of(word);
    if (ends.empty()) {
        return {};
    }
    if (ends.size() != 2) {
        throw Error({"VALUE", "SHAPE"}, "{} takes two ends, not {}", name, ends.size());
    }
    const auto end_of = [](Tcl_Obj* end) {
        return is_empty_word(end) ? std::nullopt : std::optional(real_of(end));
    };
    return {end_of(ends[0]), end_of(ends[1])};
}

/// `letter` is "x" or "y".
plot::Axis axis_of(const OptionValues& values, std::string_view letter) {
    const auto name = [&](std::string_view rest) { return fmt::format("-{}{}", letter, rest); };
    plot::Axis axis{values.text(name("label")),
                    values.choice<plot::Scale>(name("scale"), {"linear", "log", "date"}),
                    limits_from(values[name("range")], name("range"))};
    axis.limits.check(axis.scale);
    return axis;
}

plot::PanelOptions panel_options_of(const OptionValues& values) {
    return {values.text("-title"),
            axis_of(values, "x"),
            axis_of(values, "y"),
            values.choice<plot::LegendPlace>("-legend", {"top", "ne", "nw", "se", "sw", "none"}),
            values.choice<plot::Aspect>("-aspect", {"auto", "equal", "free"}),
            boolean_of(values["-grid"])};
}

void share_x_options(const OptionValues& from, OptionValues& to) {
    for (const std::string_view name : {"-xscale", "-xrange"}) {
        to.set(name, from[name]);
    }
}

/// Whether what a zoom or a pan chose still holds.
bool keeps_view(const plot::Axis& before, const plot::Axis& after) {
    return before.scale == after.scale && before.limits == after.limits;
}

}  // namespace

Plot::Plot() : figure_values_(figure_defaults()) {
    configure_panel(0, {}, {});
}

void Plot::configure(Words pairs, std::vector<OptionValues*> others) {
    configure_panel(current_, pairs, std::move(others));
}

void Plot::configure_panel(std::size_t index, Words pairs, std::vector<OptionValues*> owners) {
    const bool is_new = index == panel_values_.size();
    OptionValues whole = figure_values_;
    OptionValues panel = is_new ? panel_defaults() : panel_values_[index];
    if (is_new && figure_.options.shares_x) {
        share_x_options(panel_values_.front(), panel);
    }
    owners.insert(owners.end(), {&whole, &panel});
    set_options(pairs, owners);
    const plot::FigureOptions options = figure_options_of(whole);
    panel_options_of(panel);

    changing().options = options;
    figure_values_ = whole;
    if (is_new) {
        figure_.panels.emplace_back();
        panel_values_.push_back(panel);
    }
    set_panel_options(index, panel);
    for (std::size_t other = 0; other < panel_values_.size() && options.shares_x; ++other) {
        share_x_options(panel, panel_values_[other]);
        set_panel_options(other, panel_values_[other]);
    }
}

void Plot::set_panel_options(std::size_t index, const OptionValues& values) {
    plot::Panel& panel = figure_.panels[index];
    const plot::PanelOptions options = panel_options_of(values);
    if (!keeps_view(panel.options.x, options.x)) {
        panel.x_view.reset();
    }
    if (!keeps_view(panel.options.y, options.y)) {
        panel.y_view.reset();
    }
    panel.options = options;
    panel_values_[index] = values;
}

Obj Plot::option(std::string_view name) {
    return owner_of(name, std::array{&figure_values_, &panel_values_[current_]})[name];
}

Obj Plot::options() const {
    ListBuilder dict;
    for (const OptionValues* values : {&figure_values_, &panel_values_[current_]}) {
        for (const auto& [name, value] : values->all()) {
            dict.put(name, value);
        }
    }
    return dict.list();
}

std::size_t Plot::choose_panel(std::optional<std::int64_t> index, Words pairs) {
    const std::int64_t count = std::ssize(panel_values_);
    if (index && (*index < 0 || *index >= count)) {
        throw Error({"VALUE", "INDEX"}, "bad panel \"{}\": must be from 0 to {}", *index,
                    count - 1);
    }
    if (!index && count == most_panels) {
        throw Error({"LIMIT", "SIZE"}, "a plot may have {} panels", most_panels);
    }
    const auto chosen = static_cast<std::size_t>(index.value_or(count));
    configure_panel(chosen, pairs, {});
    return current_ = chosen;
}

std::int64_t Plot::add(SeriesWords words) {
    std::size_t first_colour = 0;
    for (const auto& [number, group] : figure_.panels[current_].groups) {
        const Entry& entry = entries_.at(number);
        if (entry.words.options.has("-colour") && entry.words.options.given("-colour") == nullptr) {
            first_colour = entry.first_colour + group.series.size();
        }
    }
    plot::Group group = words.make_group(first_colour);
    changing().panels[current_].groups.emplace(next_series_, std::move(group));
    entries_.emplace(next_series_, Entry{std::move(words), current_, first_colour});
    return next_series_++;
}

Plot::Entry& Plot::entry_of(std::int64_t series) {
    const auto found = entries_.find(series);
    if (found == entries_.end()) {
        throw Error({"VALUE", "HANDLE"}, "the plot has no series {}", series);
    }
    return found->second;
}

void Plot::update(std::int64_t series, Words words) {
    Entry& entry = entry_of(series);
    SeriesWords changed = entry.words;
    const std::size_t data = count_before_options(words);
    changed.set_data(words.first(data));
    set_options(words.subspan(data), std::array{&changed.options});
    plot::Group group = changed.make_group(entry.first_colour);
    changing().panels[entry.panel].groups.at(series) = std::move(group);
    entry.words = std::move(changed);
}

void Plot::remove(std::int64_t series) {
    changing().panels[entry_of(series).panel].groups.erase(series);
    entries_.erase(series);
}

void Plot::clear() {
    changing().panels[current_].groups.clear();
    std::erase_if(entries_, [&](const auto& entry) { return entry.second.panel == current_; });
}

plot::Figure& Plot::changing() {
    layout_.reset();
    return figure_;
}

const plot::Layout& Plot::layout() {
    return layout_ ? *layout_ : layout_.emplace(figure_, 1, true);
}

}  // namespace pinion::tcl
