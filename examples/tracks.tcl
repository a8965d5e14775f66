#!/usr/bin/env tclsh
# Bright spots in a movie whose stage drifts, linked into tracks from which the drift is taken out.
#
#   tclsh tracks.tcl ?movie.tif? ?output.csv?
#
# The movie has the axes t, y and x, and results are in pixels. Without one, this makes one up: 30
# spots that wander a little and now and then go dark, on a stage that moves by (0.8, -0.5) a frame.

package require pinion
namespace import pinion::*

vproc made_up_movie {} {
    seed(1)
    y = reshape(arange(160), 160, 1)
    x = arange(200)
    movie = 100 + 5 * randn(20, 160, 200)
    for spot = 0:29 {
        row = 15 + 24 * (spot / 6) + 10 * rand()
        column = 25 + 28 * (spot % 6) + 10 * rand()
        for t = 0:19 {
            if (t + 3 * spot) % 17 != 16 {
                down = exp(-(y - row - 0.8 * t) .^ 2 / 4)
                across = exp(-(x - column + 0.5 * t) .^ 2 / 4)
                movie[t, :, :] += 200 * down .* across
            }
            row += 0.1 * randn()
            column += 0.1 * randn()
        }
    }
    uint16(movie)
}

lassign $argv input output
set movie [expr {$input eq "" ? [made_up_movie] : [pinion::imread $input]}]
if {$output eq ""} {
    set output tracks.csv
}

vexpr {
    drift = find_drift(movie, against="previous")

    # With the frames as channels, each has its own peaks, and their last coordinate is the frame.
    frames = with_channels(permute(float32(movie), 1, 2, 0))
    detail = gaussian(frames, 1) - gaussian(frames, 4)
    found = peaks(detail, 3, threshold=0.3 * max(flat(detail)), subpixel=1)
    frame = int64(found[:, 2])
    position = found[:, 0:1] - drift[frame, :]

    track = link_spots(frame, position, 3, gap=2)
    spots = list("track", track, "frame", frame, "y", position[:, 0], "x", position[:, 1])
    save(output, sort_rows(spots, "track frame"))
}
puts [format "The stage moved by %.0f, %.0f" {*}[vexpr {tolist(drift[-1, :])}]]
puts "[vexpr {size(track)}] spots in [vexpr {max(track)}] tracks"
puts "Wrote $output"
