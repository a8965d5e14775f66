# Each channel is a tone, so that arithmetic gives the results. A turn takes 64 samples.
set make_tones {
    vexpr {
        step = 2 * pi / 64
        tone = cast(sin(step * (arange(n) % 64)), dtype)
        x = copy(stretch(tone, channels, n))
    }
}

# At its edge, a Butterworth filter of order 8 halves the power and delays by a whole turn.
foreach {name gpu cpu} {
    sosfilt-channels {channels 64 n 2^22} {channels 64 n 2^16}
    sosfilt-long     {channels 1 n 2^26}  {channels 1 n 2^22}
} {
    row $name -title {sosfilt, order 8, $channels x $n $dtype} \
        -bytes {2 * $channels * $n * $width} \
        -gpu [list {*}$gpu dtype float32] \
        -cpu [list {*}$cpu dtype float32 peers scipy] \
        -setup [string cat $make_tones {vexpr {sos = butter(8, 2.0 / 64)}}] \
        -body {vexpr {r = sosfilt(sos, x, axis=1)}} \
        -check {
            expect [sample [vexpr {x[:, 5000:] / sqrt(2)}]] [sample [vexpr {r[:, 5000:]}]] 1e-5
        }
}

# Hann's window leaves the tone's power of 1/2 in its bin, and a quarter of that in each neighbour.
row welch -title {welch, segments of $segment, $channels x $n $dtype} \
    -bytes {$channels * $n * $width} \
    -gpu {channels 64 n 2^22 segment 1024 dtype float32} \
    -cpu {channels 64 n 2^16 segment 1024 dtype float32 peers scipy} \
    -setup $make_tones \
    -body {vexpr {f, r = welch(x, nperseg=segment, scaling="spectrum", axis=1)}} \
    -check {
        vexpr {bin = segment / 64}
        expect {0 0.125 0.5 0.125 0} [vexpr {tolist(r[-1, bin - 2:bin + 2])}] 1e-5
    }

# The filter's ripple is about a thousandth.
foreach {name up down} {resample-audio 160 147 resample-down 1 4} {
    row $name -title {resample_poly by $up/$down, $channels x $n $dtype} \
        -bytes {$channels * $n * $width * ($up + $down) / $down} \
        -gpu [list channels 64 n 2^22 up $up down $down dtype float32] \
        -cpu [list channels 64 n 2^16 up $up down $down dtype float32 peers scipy] \
        -setup $make_tones \
        -body {vexpr {r = resample_poly(x, up, down, axis=1)}} \
        -check {
            vexpr {places = arange(100, cols(r) - 100)}
            expect [sample [vexpr {sin(step * places * down / up)}]] \
                [sample [vexpr {r[-1, places]}]] 3e-3
        }
}
