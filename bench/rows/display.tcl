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
