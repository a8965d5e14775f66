#pragma once

// A plot as a script sees it: a figure, with the words that it was made from. A call that fails
// changes nothing.

#include "plot/figure/layout.hpp"
#include "tcl/core/command.hpp"
#include "tcl/plot/series_words.hpp"

namespace pinion::tcl {

class Plot : public Receiver {
public:
    Plot();

    /// Sets options of the figure and of the current panel; and of `others`, for the caller.
    void configure(Words pairs, std::vector<OptionValues*> others = {});
    Obj option(std::string_view name);
    Obj options() const;

    /// Configures that panel, or a new one, and makes it current.
    std::size_t choose_panel(std::optional<std::int64_t> index, Words pairs);

    /// Gives the number of the new series.
    std::int64_t add(SeriesWords words);
    /// `words` are data, options or both.
    void update(std::int64_t series, Words words);
    void remove(std::int64_t series);
    void clear();

    /// The figure, for a caller that may change it.
    plot::Figure& changing();
    const plot::Figure& figure() const { return figure_; }
    std::size_t current_panel() const { return current_; }

    /// The layout in a window.
    const plot::Layout& layout();

private:
    struct Entry {
        SeriesWords words;
        std::size_t panel;
        std::size_t first_colour;
    };

    Entry& entry_of(std::int64_t series);
    void configure_panel(std::size_t index, Words pairs, std::vector<OptionValues*> owners);
    void set_panel_options(std::size_t index, const OptionValues& values);

    plot::Figure figure_;
    OptionValues figure_values_;
    std::vector<OptionValues> panel_values_;
    std::size_t current_ = 0;
    std::map<std::int64_t, Entry> entries_;
    std::int64_t next_series_ = 0;
    std::optional<plot::Layout> layout_;
};

}  // namespace pinion::tcl
