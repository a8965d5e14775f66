# The arguments of random calls. Most suit their parameter, so that the others get past its checks.
#
# No word is a path outside the current folder, or the name of one of Tcl's commands. No size is
# between thousands and 2^40, since the machine would try to provide it.

namespace eval ::random {
    variable arrays [lmap expression {
        {{1 2 3 4}} {{0.5 -2 7 1e9}} {{{4 1} {2 3}}} {{{2.0 1.0} {1.0 3.0}}} {{1+2i 3}} 2 0.5
        {uint8(reshape(arange(48) * 37 % 251, 6, 8))} {reshape(arange(48) % 5, 6, 8) > 1}
        {with_channels(uint8(reshape(arange(72), 4, 6, 3)))} {int32(reshape(arange(48) % 3, 6, 8))}
        {transpose(float32(reshape(arange(48), 8, 6)))} {stretch(int16(7), 2, 2)} {zeros(0, 3)}
        {log({-1 0 1 2})} {pack_bits(ones(6, 8) > 0, 3)} {uint64({1 0}) - uint64({2 0})}
    } {pinion::vexpr $expression}]
    variable array [lindex $arrays 0]

    variable wild {
        {} word "two words" \{ \u0141\u00f3d\u017a a\0b -nonesuch - :: stranger cl-buffer99999 null
        -1 0 1.5 NaN -Inf 1e308 1i 1099511627776 9223372036854775807 -9223372036854775808
        18446744073709551615 99999999999999999999999 {0 0} {-1 2} {{1 2} 3} {1099511627776 2}
        {{}} {1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1} {<pinion array uint8 9x9 {too large}>}
    }

    # The kinds of object that parameters of these names take, in the opencl package and TclOpenCL.
    variable kinds {
        platform {cl-platform Platform} {device devices deviceList} {cl-device Device}
        context {cl-context Context} queue {cl-cqueue CommandQueue}
        {buffer buffers objects memory} {cl-buffer Buffer} image cl-image mapping cl-mapping
        {program programs} cl-program kernel cl-kernel {event events wait} cl-event
    }

    # A part of a command's name, the names of some of its parameters, and words for those.
    variable likely {
        create type {int float uchar4 Odd image2d default}
        getDeviceID type {default all}
        ImageFormats type image2d
        createSubDevices scheme {equally by_counts}
        cl- type {int auto buffer null}
        opencl type {int float3 Odd}
        Image format {rgba {r float}}
        Image {data color} {{1 2 3 4} abcdabcdabcdabcd}
        Image {origin from to} {{0 0}}
        Image region {{1 1} {2 2}}
        Rect {extent region} {{2 2} {1 1}}
        Map mode {r w rw discard}
        FromArray data {{1 2 3 4} {1.5 2}}
        Program source {{kernel void idle(global int *x, int n) {}}}
        createKernel name idle
        TclOpenCL body {{kernel idle {int n} {}}}
        ::kernel body {{}}
        tk:: {to from} {{0 0} {0 0 1 1}}
        enqueue {offset length from to} {0 0 1}
        enqueue dimensions 1
        enqueue {event blocking} {0 1}
        * {flags hostaccess} {r w rw}
        * {origin} {{0 0} {1 0}}
        * {global local region} {1 {} {1 1}}
        * data {{1 2 3 4} {5}}
        * as {array bytes resident}
        * status {complete error}
        * fields {{char tag float3 at}}
        * parameters {{global int *x} {float a}}
        * {prefix onerror progress command} unchanged
        * {script body} {{v + 1} {v[1] = 2} {sum(v)} {unchanged 1}}
        * {name args} {made Odd}
        * varName v
        * {which devices} {0 all}
        * {path input output pattern} {f.npy f.png f.tif f.csv f.*}
        * function {sum erode}
        * photo picture
        * type {bool uint8 int32 float32 complex128}
        * bytes {abcdabcd}
        * triples {{{0 1 1}}}
        * reduction {sum max}
        * {outoforder profiling gl} 0
        * border {nearest wrap constant}
        * kind {box disk}
        * family {standard hamacher}
        * method {auto sum}
        * map {grey magma}
        * {range from to} {{0 1} {0 255}}
        * {shape size} {2 3 {2 2}}
        * key {name size context num_args width}
        * option {-hostlimit -poollimit -memorylimit -cachedir -zoom -map -range -slice -DX}
    }

    variable array_names {
        a b img mask labels marker markers array part image bits w psf table template element matrix
        coordinates keys values sorted condition x y xp fp pixels
    }
}

proc stranger {args} {}
proc unchanged {first args} {return $first}

proc ::random::wild_word {} {
    variable wild
    variable arrays
    pick [list [pick $wild] [pick $wild] [pick $wild] [pick $arrays] [any_object]]
}

proc ::random::ObjectFor {command name} {
    variable kinds
    if {[regexp {^(source|target)$} $name] && [regexp {enqueueCopy(Buffer|Image)} $command -> noun]} {
        return [object_of cl-[string tolower $noun]]
    }
    set is_class [regexp {^(::TclOpenCL|<[A-Z])} $command]
    dict for {names choices} $kinds {
        if {$name in $names && ($is_class || [regexp {^(::opencl|<cl-)} $command])} {
            return [object_of [lindex $choices [expr {$is_class ? "end" : 0}]]]
        }
    }
}

proc ::random::word_for {command name} {
    variable arrays
    variable array
    variable array_names
    variable likely
    if {rand() < 0.15} {
        set word [wild_word]
        # Tcl has no code for a script that does not parse.
        if {$name eq "script"} {
            return [list $word]
        }
        return $word
    }
    if {[set object [ObjectFor $command $name]] ne ""} {
        return $object
    }
    foreach {pattern names words} $likely {
        if {$name in $names && [string match *$pattern* $command]} {
            return [pick $words]
        }
    }
    if {$name ni $array_names} {
        return [pick {0 1 1 2 2 4}]
    }
    # Operands must often agree.
    if {rand() < 0.5} {
        set array [pick $arrays]
    }
    return $array
}
