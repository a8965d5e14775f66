#!/usr/bin/env tclsh
# Takes a recording of several channels to a plot of their spectra, and names their strongest tones.
#
#   tclsh recording.tcl ?input.wav? ?output.png?

package require pinion
namespace import pinion::*

if {$argc > 2} {
    puts stderr "usage: tclsh recording.tcl ?input.wav? ?output.png?"
    exit 2
}
set input [expr {$argc > 0 ? [lindex $argv 0] : "[file dirname [info script]]/data/pump.wav"}]
set output [expr {$argc > 1 ? [lindex $argv 1] : "spectra.png"}]

vexpr {
    samples, rate = audioread(input)
    samples = reshape(samples, rows(samples), -1)

    # Take out the sensors' drift, and the hum of the mains.
    sos = vstack(butter(4, 10, "highpass", fs=rate), iirnotch(50, 10, rate))
    clean = sosfiltfilt(sos, samples)

    # The median of the segments leaves out what happens only briefly.
    f, power = welch(clean, rate, nperseg=1024, average="median")
    tones = tolist(f[argmax(power)])
    bins, times, history = spectrogram(clean[:, 0], rate, "hann", noverlap=128)
    history = max(history, 1e-6 * max(flat(history)))
}

set names {}
foreach hertz $tones {
    lappend names "channel [expr {[llength $names] + 1}]"
    puts [format "%s: %.0f Hz" [lindex $names end] $hertz]
}

set plot [pinion::plot -width 720 -height 540 -heading [file tail $input]]
$plot configure -xlabel "Frequency (Hz)" -ylabel "Power per Hz" -yscale log
$plot line $f $power -label $names
$plot panel -title "Channel 1" -xlabel "Time (s)" -ylabel "Frequency (Hz)"
$plot image $history -x $times -y $bins -scale log -label "Power per Hz"
$plot save $output
puts "Wrote $output"
