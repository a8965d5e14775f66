# The data are a model's values with noise, so the fits must scatter about its parameters as their
# covariance says.

row fit-spots -title {curve_fit, $n Gaussian spots of 7 x 7 $dtype} \
    -gpu {n 10^6 dtype float32 peers {}} \
    -cpu {n 1000 dtype float32 peers scipy} \
    -setup {
        pinion::vproc ::spot {xy height x0 y0 width floor} {
            x, y = xy
            height * exp(-((x - x0)^2 + (y - y0)^2) / (2 * width^2)) + floor
        }
        vexpr {
            seed(1)
            xy = reshape(vstack(arange(49) % 7, arange(49) / 7), 2, 7, 7)
            centre = 2.5 + rand(2, n, 1, 1)
            distance = (xy[0] - centre[0])^2 + (xy[1] - centre[1])^2
            spots = cast(500 * exp(-distance / (2 * 1.2^2)) + 10 + 10 * randn(n, 7, 7), dtype)
        }
    } \
    -body {vexpr {p, cov = curve_fit(spot, xy, spots, {400 3 3 1 0}, axis={1 2})}} \
    -check {
        expect 1.2 [vexpr {mean(p[3])}] 1e-3
        expect 1 [vexpr {std((p[1] - flat(centre[0])) ./ sqrt(cov[1, 1]))}] 0.1
    }

row fit-long -title {curve_fit, one decay of $n points} \
    -gpu {n 2^24 peers {}} \
    -cpu {n 2^20 peers scipy} \
    -setup {
        pinion::vproc ::decay {t height lifetime floor} {height * exp(-t / lifetime) + floor}
        vexpr {
            seed(1)
            t = linspace(0, 10, n)
            y = decay(t, 5, 2, 1) + 0.1 * randn(n)
        }
    } \
    -body {vexpr {p, cov = curve_fit(decay, t, y, {4 1 0.5})}} \
    -check {expect {5 2 1} [vexpr {tolist(p)}] 2e-3}
