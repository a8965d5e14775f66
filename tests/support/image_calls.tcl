# Random calls of the image functions, made from what `pinion::help` says of their parameters.

namespace eval ::support::image_calls {
    # A vexpr expression for each image, which may use `ramp`: 120 bytes in no order.
    variable images {
        {reshape(ramp, 10, 12)} {reshape(ramp, 10, 12) > 100} {uint16(reshape(ramp, 4, 5, 6)) * 257}
        {with_channels(reshape(ramp, 5, 8, 3))} {with_channels(reshape(ramp, 5, 6, 4), "alpha")}
        {with_channels(reshape(ramp, 10, 12, 1))} {with_channels(reshape(ramp / 255.0, 60, 2))}
        {transpose(flip(reshape(int32(ramp) % 4, 12, 10)))} {int8(reshape(ramp, 2, 3, 4, 5))}
        {float32(reshape(log(ramp % 7 - 1.0), 10, 12))} {reshape(int64(ramp) * 72057594037927935, 10, 12)}
        {reshape(uint64(ramp) * 72057594037927935, 10, 12)} {reshape(ramp - 128.0, 10, 12) * 1e306}
        {stretch(uint8(7), 10, 12)} {ramp} {reshape(ramp, 1, 120)} {uint8(7)}
        {with_channels(reshape(ramp[0:2], 1, 1, 3))} {with_channels(ramp[0:2])}
        {zeros(0, 3)} {zeros(3, 0, type="uint8")} {with_channels(zeros(3, 4, 0, type="uint8"))}
        {with_channels(zeros(0, 4, 3, type="uint8"))} {reshape(complex(ramp), 10, 12)}
    }

    # What may pass for each parameter. Any other takes small numbers, or else an image.
    variable likely {
        {size spacing margin radius} {1 2 3 4 8 {2 3} {1 1 2}}
        {sigma wide_sigma} {0 0.5 1 {0 1} {0.5 1 1}}
        {shape start first last offset} {0 1 7 {2 3} {9 1} {2 1 3}}
        {w psf element matrix} {1 {1 1} {{0 1} {1 0}} {{0 1 0} {1 1 1} {0 1 0}} {{0 0} {0 0}}}
        {from to range axes} {{0 1} {1 0} {5 5}}
        {channels expand smooth keep_channels} {0 1}
        {border} {nearest reflect mirror wrap constant}
        {type} {bool uint8 int16 uint64 float32 float64 complex64}
        {method} {auto direct fft mean gaussian sum max min}
        {kind} {box cube cross disk ball diamond line mean gauss}
        {family} {standard drastic geometric dubois_prade hamacher}
        {output} {same valid} {mode} {thick inner outer full valid} {by} {dilation erosion}
        {word} {8 32 64} {map} {grey viridis} {clip gamma opacity} {0.5 1}
        {model} {shift rigid similarity affine} {against} {first previous} {extra} {all std perimeter}
    }
    variable image_names {
        img mask labels marker markers template coordinates table a b bits reference frames positions
    }

    variable extremes {
        {} word 0 -1 0.5 NaN Inf -Inf 1e-320 1e308 1i 2147483648 4294967297 9223372036854775807
        -9223372036854775808 18446744073709551615 {0 0} {-1 2} {NaN 1} {1 9223372036854775807}
        {4294967296 4294967296} {-1e308 1e308} {1 1 1 1 1 1 1} {{1 2} 3} {{NaN Inf} {1 1}}
    }

    set ramp [vexpr {uint8(arange(120) * 97 % 251)}]
    set images [lmap expression $images {vexpr $expression}]

    namespace export image_functions random_image_call
}

# The functions in every group of the help that has one whose first parameter is an image.
proc ::support::image_calls::image_functions {} {
    set names {}
    foreach group [split [string map {\n\n \f} [pinion::help]] \f] {
        if {[regexp {\((img|mask|bits),} $group] && ![regexp {\((path|bytes),} $group]} {
            foreach {- name} [regexp -all -inline -line {^    (\w+)\(} $group] {
                lappend names $name
            }
        }
    }
    return $names
}

# A command in which most arguments are likely to pass, so that the others get past the first checks.
proc ::support::image_calls::random_image_call {name} {
    variable images
    variable extremes
    regexp {\((.*?)\)} [pinion::help $name] -> parameters
    set command [list pinion::$name]
    set image [Any $images]
    foreach {- parameter is_optional} [regexp -all -inline {(\w+)(=?)[^,]*} $parameters] {
        if {$is_optional ne ""} {
            if {rand() < 0.6} {
                continue
            }
            lappend command -$parameter
        }
        if {rand() < 0.15} {
            lappend command [Any $extremes]
        } else {
            lappend command [Likely $name $parameter $image]
        }
    }
    return $command
}

proc ::support::image_calls::Likely {name parameter image} {
    variable images
    variable image_names
    variable likely
    if {$parameter in $image_names} {
        if {rand() < 0.2} {
            set image [Any $images]
        }
        if {[regexp {^(bits_|unpack)} $name]} {
            catch {pinion::pack_bits $image 3} image
        }
        return $image
    }
    foreach {parameters values} $likely {
        if {$parameter in $parameters} {
            return [Any $values]
        }
    }
    Any {0 1 2 3}
}

proc ::support::image_calls::Any {values} {
    lindex $values [expr {int(rand() * [llength $values])}]
}

namespace import ::support::image_calls::*
