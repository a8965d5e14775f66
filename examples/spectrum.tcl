#!/usr/bin/env tclsh
# Finds three tones in noise that is louder than they are, from the spectrum of the signal.

package require pinion
namespace import pinion::*

set pi [expr {acos(-1)}]
set rate 8192
set count [expr {32 * $rate}]

vexpr {
    seed(1)
    t = linspace(0, count - 1, count) / rate
    phase = 2 * pi * t
    signal = sin(440 * phase) + 0.5 * sin(1250 * phase) + 0.2 * sin(3000.5 * phase)
    signal += 2 * randn(count)

    # Hann's window keeps a tone from leaking far from its own frequency.
    window = sin(phase * rate / (2 * count)) .^ 2
    spectrum = fft(window .* signal)
    amplitude = 2 * abs(spectrum[:count / 2]) / sum(window)

    # A peak stands above its neighbours, and far above the noise.
    middle = amplitude[1:-2]
    peaks = middle > amplitude[:-3] && middle > amplitude[2:] && middle > 8 * mean(amplitude)
    frequency = linspace(1, count / 2 - 1, count / 2 - 1) * rate / count
}

foreach hertz [vexpr {frequency[peaks]}] height [vexpr {middle[peaks]}] {
    puts [format "%6.1f Hz  amplitude %.1f" $hertz $height]
}
