# Small jobs for first_use.tcl, whose whole first run is timed, the driver's start included.

# The numbers are those below n, shuffled.
row median -title {the median of $n numbers} \
    -cpu {n 10000} \
    -setup {on_host {numbers = float64(7919 * arange(n) % n)}} \
    -body {vexpr {middle = median(numbers)}} \
    -check {expect [expr {($n - 1) / 2.0}] $middle}

row spectrum -title {a spectrum of $n samples} \
    -cpu {n 200000} \
    -setup {on_host {signal = 3 * sin(2 * acos(-1) * 440 * arange(n) / n) + randn(n)}} \
    -body {
        vexpr {
            window = sin(acos(-1) * arange(n) / n).^2
            spectrum = fft(window .* (signal - mean(signal)))
            amplitude = 2 * abs(spectrum[:n / 2]) / sum(window)
            tone = argmax(amplitude)
            height = amplitude[tone]
        }
    } \
    -check {expect 440 $tone; expect 3 $height 0.02}

# Each square of 64 pixels has two disks of radius 11 that overlap, 360 pixels each, in the blue
# channel. They have 120 in the green one.
row nuclei -title {segment and measure nuclei, ${n}x${n}x3} \
    -cpu {n 256} \
    -setup {
        on_host {
            y = reshape(arange(n) % 64 - 32, n, 1)
            x = arange(n) % 64 - 32
            stained = reshape(hypot(abs(x) - 9, y) < 11, n, n, 1)
            photo = uint8(stained .* {0 100 160} + 10 + 20 * rand(n, n, 3))
        }
    } \
    -body {
        vexpr {
            smooth = gaussian(photo[:, :, 2], 1.5)
            mask = remove_small(fill_holes(smooth > otsu(smooth)), 30)
            depth = distance(mask)
            seeds = label(h_maxima(depth, 2), connectivity=2)
            nuclei = clear_border(watershed(-depth, seeds, mask=mask))
            table = pinion::measure(nuclei, img=photo[:, :, 1])
            areas = tolist(dict("get", table, "area"))
            greens = tolist(dict("get", table, "mean"))
        }
    } \
    -check {
        set count [expr {2 * ($n / 64)**2}]
        expect [lrepeat $count 360] $areas 0.1
        expect [lrepeat $count 120] $greens 0.1
    }
