# The results as a Markdown table and an SVG chart, for docs/performance.md.
#
# A result is a dict of the `row`, Pinion's `own` measurement, the `others` by peer, and the
# `limit` in milliseconds.

namespace eval ::bench {
    variable peer_titles {
        cupy CuPy  torch.compile torch.compile  npp NPP  numpy NumPy  scipy SciPy  opencv OpenCV
        skimage scikit-image  torch PyTorch  vectcl VecTcl  jax JAX  numba Numba
    }
}

proc ::bench::write_documents {folder class device results} {
    file mkdir $folder
    foreach {extension text} [list md [Table $results] svg [Chart $device $results]] {
        set channel [open [file join $folder performance-$class.$extension] w]
        fconfigure $channel -encoding utf-8
        puts $channel $text
        close $channel
    }
}

# For each peer that ran, how many times as fast as it Pinion was.
proc ::bench::speedups {result} {
    lassign [dict get $result own] status time
    dict map {peer measurement} [dict get $result others] {
        if {$status ne "ok" || [lindex $measurement 0] ne "ok"} {
            continue
        }
        expr {[lindex $measurement 1] / $time}
    }
}

proc ::bench::Table {results} {
    set lines {"Workload | Pinion | Peers" "---|---|---"}
    foreach result $results {
        dict with result {}
        set peers [lmap {peer speedup} [speedups $result] {
            set ratio [format %.2f\u00d7 $speedup]
            set ratio [expr {$speedup < 1 ? "**$ratio**" : $ratio}]
            string cat [PeerTitle $peer] " " [Figures [dict get $others $peer]] " ($ratio)"
        }]
        set title [string map {* \\*} [dict get $row title]]
        lappend lines [string trimright "$title | [Figures $own] | [join $peers {; }]"]
    }
    join $lines \n
}

proc ::bench::PeerTitle {peer} {
    variable peer_titles
    dict get $peer_titles $peer
}

# A bar for each row, to its speed over its fastest peer, and a dot for each other peer.
proc ::bench::Chart {device results} {
    set shown [lmap result $results {
        expr {[dict size [speedups $result]] > 0 ? $result : [continue]}
    }]
    set top 62
    set pitch 19
    set bottom [expr {$top + $pitch * [llength $shown]}]
    set height [expr {$bottom + 30}]
    set parts [list \
        "<svg xmlns='http://www.w3.org/2000/svg' width='950' height='$height'\
            viewBox='-50 0 950 $height' font-family='sans-serif' font-size='12'>" \
        "<rect x='-50' width='950' height='$height' fill='white'/>" \
        [Label 10 22 start "Pinion's speed over its peers' on $device" font-size='15'] \
        [Label 10 42 start "Bars compare with the fastest peer of a row, and dots with the others.\
            Left of 1\u00d7, Pinion is slower." fill='#555']]
    foreach tick {0.25 0.5 1 2 4 8 16 32 64} {
        set x [ChartX $tick]
        set colour [expr {$tick == 1 ? "#333" : "#ddd"}]
        lappend parts "<path d='M$x [expr {$top - 4}]V$bottom' stroke='$colour'/>" \
            [Label $x [expr {$bottom + 16}] middle $tick\u00d7]
    }
    set y [expr {$top + $pitch / 2}]
    foreach result $shown {
        lappend parts {*}[ChartRow $y [dict get $result row title] [speedups $result]]
        incr y $pitch
    }
    join [lappend parts </svg>] \n
}

proc ::bench::ChartRow {y title speedups} {
    set others [lassign [lsort -real -stride 2 -index 1 $speedups] - least]
    set colour [expr {$least < 1 ? "#d95f02" : "#2c7fb8"}]
    set notes [lmap {peer speedup} $speedups {format "%.1f\u00d7 %s" $speedup [PeerTitle $peer]}]
    set baseline [expr {$y + 4}]
    set parts [list [Label 290 $baseline end $title] \
        "<path d='M[ChartX 1] ${y}H[ChartX $least]' stroke='$colour' stroke-width='12'/>" \
        [Label 640 $baseline start [join $notes ", "] font-size='11']]
    foreach {- speedup} $others {
        lappend parts "<circle cx='[ChartX $speedup]' cy='$y' r='3.5' fill='white' stroke='#222'/>"
    }
    return $parts
}

# The scale is logarithmic, and ends at its outer ticks.
proc ::bench::ChartX {speedup} {
    expr {round(385 + 40 * log(min(max($speedup, 0.25), 64)) / log(2))}
}

proc ::bench::Label {x y anchor text {attributes ""}} {
    set escaped [string map {& &amp; < &lt; > &gt;} $text]
    return "<text x='$x' y='$y' text-anchor='$anchor' $attributes>$escaped</text>"
}
