#!/usr/bin/env tclsh
# Finds three tones in noise that is louder than they are, from the spectrum of the signal.

package require pinion
namespace import pinion::*

set rate 8192
set count [expr {32 * $rate}]

vexpr {
    seed(1)
    phase = 2 * pi * arange(count) / rate
    signal = sin(440 * phase) + 0.5 * sin(1250 * phase) + 0.2 * sin(3000.5 * phase)
    signal += 2 * randn(count)

    # Hann's window keeps a tone from leaking far from its own frequency.
    window = hann(count)
    amplitude = 2 * abs(rfft(window .* signal)) / sum(window)
    frequency = rfftfreq(count, 1.0 / rate)
    places, found = find_peaks(amplitude, height=8 * mean(amplitude))
}

foreach hertz [vexpr {frequency[places]}] height [dict get $found peak_heights] {
    puts [format "%6.1f Hz  amplitude %.1f" $hertz $height]
}
