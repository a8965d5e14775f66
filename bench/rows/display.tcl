row colour-map -title {colour map, $n² float32} \
    -gpu {n 8192} \
    -cpu {n 4096} \
    -setup {vexpr {a = rand(n, n, type="float32")}} \
    -body {vexpr {r = colour_map(a, "green", range={0 1})}} \
    -check {expect [sample [vexpr {round(255 * a)}]] [sample [vexpr {r[:, :, 1]}]]}

# Asking in a process of its own keeps Tk out of a run that does not need it.
if {![catch {exec [info nameofexecutable] << {package require pinion::tk; exit}}]} {
    # Each run ends with the frame on the screen.
    row video -title {1920×1080 float32 to a Tk window, colour mapped} \
        -gpu {peers {}} \
        -cpu {peers {}} \
        -setup {
            package require pinion::tk
            set photo [image create photo]
            pack [label .screen -image $photo]
            vexpr {a = rand(1080, 1920, type="float32")}
        } \
        -body {
            pinion::tk::put $photo $a -map green
            update
        } \
        -check {
            set shown [pinion::tk::get $photo]
            expect [sample [vexpr {round(255 * a)}]] [sample [vexpr {shown[:, :, 1]}]]
        } \
        -cleanup {
            destroy .screen
            image delete $photo
        }
}

# Whether plots can be drawn here.
proc has_cairo {} {
    set plot [pinion::plot]
    set is_drawn [expr {![catch {$plot pixels}]}]
    $plot destroy
    return $is_drawn
}

# Each run moves the plot by a pixel, with nearly all its points in sight, and draws the whole frame.
foreach {name kind title program} {
    plot-line line {a line of} {x = linspace(-5, 5, n)}
    plot-points points {a scatter of} {x = randn(n, type="float32")}
} {
    if {![has_cairo]} {
        break
    }
    row $name -title "pan $title \$n points, 800×500 pixels" \
        -gpu {n 10000000 peers {}} \
        -cpu {n 10000000 peers {}} \
        -setup [string map [list @program $program @kind $kind] {
            vexpr {@program; y = randn(n, type="float32"); x[n / 2] = 0; y[n / 2] = 20}
            set plot [pinion::plot $x $y -kind @kind -colour red]
            set step 1
        }] \
        -body {
            $plot pan [set step [expr {-$step}]] 0
            set pixels [$plot pixels]
        } \
        -check {
            # The one high point is the first that is red, from the top.
            lassign [dict get [$plot view] y] low high
            lassign [dict get [$plot view] area] - top - bottom
            set row [vexpr {argmax(any(int(pixels[:, :, 0]) - pixels[:, :, 1] > 60, 1))}]
            expect 20 [expr {$high - ($high - $low) * ($row + 1 - $top) / ($bottom - $top)}] 0.01
        } \
        -cleanup {$plot destroy}
}
