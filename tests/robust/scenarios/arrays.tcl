# Scenarios for arrays. Those with many kernels to build belong to the long form.

set vectors {on_host {a = float32({1 2 3 4}); b = float32({10 20 30 40})}}

scenario first-use -constraints pocl -fresh 1 -steps {
    {expr {[llength [pinion::devices]] > 0}} 1
    {dict exists [pinion::device] name} 1
}

scenario transfers -setup $vectors -steps {
    {set c [to_device $a]; shape $c} 4
    {vexpr {c[1] = 9; 0}} 0
    {vexpr {c[2]}} 3.0
    {sync} {}
    {tolist $c} {1.0 9.0 3.0 4.0}
    {tolist $a} {1.0 2.0 3.0 4.0}
}

scenario pinned-memory -constraints pocl -drivers discrete -setup {
    set bytes [string repeat abcd [expr {1 << 18}]]
} -steps {
    {dict exists [pinion::device] name} 1
    {set a [frombytes $bytes uint8 [expr {1 << 20}]]; shape $a} 1048576
    {set b [to_device $a]; unset a} {}
    {string equal [tobytes [to_host $b]] $bytes} 1
}

scenario fusion -drivers thrifty -setup $vectors -steps {
    {vexpr {c = a + b; d = c .* a; 0}} 0
    {vexpr {c += a}; shape $c} 4
    {set kept $c; vexpr {c += a}; shape $c} 4
    {llength [profile {e = a + b; f = e .* a; 0}]} 1
    {vexpr {sum(d)}} 330.0
    {tolist $c} {13.0 26.0 39.0 52.0}
    {tolist $kept} {12.0 24.0 36.0 48.0}
    {tolist $f} {11.0 44.0 99.0 176.0}
}

# Work on this much is flushed at once, and takes over its operand's memory. A statement that has
# been merged with the next is not undone by a failure, but computed when its result is used.
scenario in-place -drivers thrifty -setup {
    on_host {a = ones(1048576, type="float32"); c = copy(a)}
    set c [to_device $c]
} -steps {
    {vexpr {c += a}; shape $c} 1048576
    {vexpr {c[1048575]}} 2.0
    {catch {vexpr {c += a; 0}}; shape $c} 1048576
    {vexpr {c[1048575]}} 3.0
    {llength [profile {c += a}]} 1
    {vexpr {c[1048575]}} 4.0
}

scenario user-kernel -drivers thrifty -setup $vectors -steps {
    {kernel add {global const float *x, global float *y} {
        y[get_global_id(0)] += x[get_global_id(0)];
    }} *
    {add $a b} {}
    {vexpr {add(a, b)}} {}
    {tolist $b} {12.0 24.0 36.0 48.0}
}

scenario cold-cache -drivers thrifty -setup [string cat $vectors {
    file delete -force cache
    pinion::configure -cachedir cache
}] -steps {
    {tolist [vexpr {a + b}]} {11.0 22.0 33.0 44.0}
}

scenario warm-cache -drivers thrifty -setup [string cat $vectors {
    pinion::configure -cachedir warm
}] -steps {
    {tolist [vexpr {a + b}]} {11.0 22.0 33.0 44.0}
}

set slabs [string cat $vectors {
    vproc twice {slab} {slab + slab}
}]

scenario tiles -drivers thrifty -setup $slabs -steps {
    {tolist [tiled twice $b -tile 2]} {20.0 40.0 60.0 80.0}
}

scenario two-devices -constraints {long pocl} -drivers {discrete thrifty} -setup $slabs \
        -environment {POCL_DEVICES {pthread pthread} OCL_ICD_VENDORS pocl.icd PINION_DEVICE 0} \
        -steps {
    {set c [with_device 1 {twice $a}]; shape $c} 4
    {tolist [vexpr {c + b}]} {12.0 24.0 36.0 48.0}
    {tiled twice [to_host $b] -tile 2 -devices all -output tiles.npy} {}
    {tolist [pinion::load tiles.npy]} {20.0 40.0 60.0 80.0}
}

foreach schedule {cpu gpu} {
    set options [list -constraints long -drivers thrifty -environment [list PINION_SCHEDULE $schedule]]

    scenario indexing.$schedule {*}$options -setup {
        on_host {a = int32({5 6 7 8}); at = {3 0}}
    } -steps {
        {tolist [vexpr {a[at]}]} {8 5}
        {tolist [vexpr {a[a > 6]}]} {7 8}
        {vexpr {a[at] += 10}; shape $a} 4
        {vexpr {a[1:] = a[:2]}; shape $a} 4
        {vexpr {a %= a - 4}; shape $a} 4
        {tolist $a} {4 4 0 1}
    }

    scenario reductions.$schedule {*}$options -setup {
        on_host {a = reshape(int32(arange(300000) % 7), 100000, 3)}
    } -steps {
        {vexpr {sum(flat(a))}} 899997
        {tolist [vexpr {max(a, axis=0)}]} {6 6 6}
        {vexpr {cumsum(flat(a))[-1]}} 899997
        {tolist [vexpr {histogram(flat(a), 2, {0 7})}]} {171429 128571}
    }

    scenario sorting.$schedule {*}$options -setup {
        on_host {few = int32({3 1 2}); many = int16(arange(5003) * 7 % 5003)}
    } -steps {
        {tolist [sort $few]} {1 2 3}
        {tolist [vexpr {to_host(sort(many))[5000:]}]} {5000 5001 5002}
    }

    scenario products.$schedule {*}$options -setup {
        on_host {a = ones(130, 130, type="float32"); b = float32({{1 2} {3 4}})}
    } -steps {
        {vexpr {(a * a)[129, 129]}} 130.0
        {tolist [vexpr {b * b}]} {{7.0 10.0} {15.0 22.0}}
    }

    scenario imaging.$schedule {*}$options -setup {
        on_host {
            picture = zeros(16, 16, type="uint8")
            picture[1:5, 1:5] = 200
            picture[9:13, 9:13] = 200
            mask = picture > 0
        }
    } -steps {
        {vexpr {erode(picture, 5)[3, 3]}} 200
        {vexpr {median_filter(picture, 3)[1, 1]}} 0
        {vexpr {box_filter(picture, 5, type="uint8")[3, 4]}} 160
        {vexpr {label(mask)[10, 10]}} 2
        {vexpr {distance(mask)[3, 3]}} 3.0
    }
}

# The second length is a prime, for which VkFFT makes tables on a queue of its own.
scenario fourier -constraints long -drivers thrifty -setup {
    on_host {
        short = complex64({1 1 1 1})
        even = ones(512, type="complex64")
        prime = ones(383, type="complex64")
    }
    proc total {signal} {
        expr {round([real [vexpr {fft(signal)[0]}]])}
    }
} -steps {
    {total $short} 4
    {total $even} 512
    {total $prime} 383
}
