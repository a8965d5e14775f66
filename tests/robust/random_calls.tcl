# Runs in a child: calls every command of the loaded packages, and every method of what they make,
# with random arguments. The commands tell their own parameters when they are called wrongly.

source [file join [file dirname [info script]] random_words.tcl]

namespace eval ::random {
    # Each command, or a kind of object and a method, with its parameters.
    variable usages {}

    # By kind, the names of all objects that were made lately, whatever has become of them.
    variable objects {}

    variable counts {}
    variable problems {}

    # Has the calls of this round, for the sake of a crash.
    variable journal [open journal w]
}

# Random callbacks fail in the background, vprocs among them. Pinion's own scripts must not.
interp bgerror {} {apply {{message options} {
    if {[regexp {::pinion::internal(?!::run )} [dict get $options -errorinfo]]} {
        dict set ::random::problems $message [dict get $options -errorinfo]
    }
}}}

proc ::random::pick {items} {
    lindex $items [expr {int(rand() * [llength $items])}]
}

proc ::random::Complaint {command} {
    catch {uplevel #0 $command} message
    return $message
}

proc ::random::AskUsage {command} {
    foreach words [list [lrepeat 21 ?] {} {? ? ? -nonesuch ?}] {
        set message [Complaint [concat $command $words]]
        if {[regexp {^wrong # args: should be "(.*)"$} $message -> usage]} {
            return [lrange [split $usage] [llength $command] end]
        }
    }
    return {?arg ...?}
}

proc ::random::MethodsOf {object} {
    regexp {must be (.*)} [Complaint [list $object nonesuch]] -> choices
    regsub -all {,|\mor |^one of } $choices {}
}

# Takes in the public commands of the namespaces.
proc ::random::learn_commands {args} {
    variable usages
    foreach space $args {
        foreach command [lsort [info commands ${space}::*]] {
            # It would build every kernel, again and again.
            if {$command eq "::pinion::selftest"} {
                continue
            }
            if {[info object isa class $command]} {
                dict set usages [list $command new] [AskUsage [list $command new]]
            } elseif {![string match {[A-Z]*} [namespace tail $command]]} {
                dict set usages [list $command] [AskUsage [list $command]]
            }
        }
    }
}

proc ::random::learn_ensemble {ensemble} {
    variable usages
    foreach name [lsort [dict keys [namespace ensemble configure $ensemble -map]]] {
        dict set usages [list $ensemble $name] [AskUsage [list $ensemble $name]]
    }
}

# A handle's kind is its name without the number, and that of a TclOO object is its class.
proc ::random::KindOf {word} {
    if {[namespace which $word] eq ""} {
        return
    }
    if {[regexp {^(cl-[a-z]+|gl-[a-z]+|\.pinion)\d+$} $word -> kind]} {
        return $kind
    }
    if {[info object isa object $word]} {
        set class [info object class $word]
        namespace tail [lsearch -inline [list $class {*}[info class superclasses $class]] ::TclOpenCL::*]
    }
}

# Takes in any objects among the words, and the methods of each new kind.
proc ::random::adopt {words} {
    variable objects
    variable usages
    foreach word $words {
        set kind [KindOf $word]
        if {$kind eq ""} {
            continue
        }
        if {![dict exists $objects $kind]} {
            foreach method [MethodsOf $word] {
                dict set usages [list <$kind> $method] [AskUsage [list $word $method]]
            }
        }
        dict lappend objects $kind $word
    }
}

proc ::random::object_of {kind} {
    variable objects
    set names [dict get $objects $kind]
    set alive [lmap name $names {expr {[namespace which $name] ne "" ? $name : [continue]}}]
    pick [expr {$alive ne "" && rand() < 0.9 ? $alive : $names}]
}

proc ::random::any_object {} {
    variable objects
    object_of [pick [dict keys $objects]]
}

# Fills in a usage, and now and then miscounts.
proc ::random::Arguments {command usage} {
    set words {}
    foreach {- option name} [regexp -all -inline {(?:\?(-\w+) )?(\??[^ ?]+(?: \.\.\.)?)} [join $usage]] {
        set count [expr {[string match *... $name] ? [pick {0 1 2 2 3}] :
                         $option ne "" || [string match {\?*} $name] ? [pick {0 0 1}] : 1}]
        set name [string trim [expr {$option ne "" ? $option : $name}] "?-. "]
        for {} {$count > 0} {incr count -1} {
            lappend words {*}$option [word_for $command $name]
        }
    }
    switch [expr {int(rand() * 30)}] {
        0 {lrange $words 0 end-1}
        1 {lappend words [wild_word]}
        default {set words}
    }
}

# Renames or deletes an object. Its old name stays in use.
proc ::random::Meddle {} {
    variable objects
    set kind [pick [dict keys $objects]]
    set name [object_of $kind]
    if {[namespace which $name] ne ""} {
        set new_name [pick [list {} ::moved[incr ::moves] "::far::out $::moves"]]
        Call rename [list rename $name $new_name]
        dict lappend objects $kind [expr {$new_name ne "" ? $new_name : $name}]
    }
}

# Some waits for a user event are meant to last until it is set.
proc ::random::OpenGates {} {
    variable objects
    foreach event [dict get $objects cl-event] {
        catch {$event setStatus complete}
    }
}

proc ::random::Call {key call} {
    variable counts
    variable problems
    variable journal
    chan puts $journal $call
    chan flush $journal
    set settings [pinion::configure]
    set ::v [pinion::int32 {1 2 3 4}]
    set timer [after 20 ::random::OpenGates]
    set code [catch {uplevel #0 $call} result options]
    after cancel $timer
    pinion::configure {*}$settings
    if {[lsearch -exact $call -wait] >= 0} {
        OpenGates
    }

    dict incr counts [list $key [expr {$code == 1 ? "errors" : "results"}]]
    if {$code == 1} {
        set error_code [dict get $options -errorcode]
        if {$error_code eq "NONE" || $error_code eq "PINION INTERNAL"} {
            dict set problems $key "$call: $result"
        }
    } elseif {[catch {pinion::size $result}]} {
        chan puts $journal "    gave [string range $result 0 99]"
        adopt [regexp -all -inline {\S+} [string range $result 0 999]]
    }
}

proc ::random::Shuffled {items} {
    set pairs [lmap item $items {list $item [expr {rand()}]}]
    lmap pair [lsort -real -index 1 $pairs] {lindex $pair 0}
}

# Calls each command and method once, and a queue's, which have the most to get wrong, four times.
# Older objects are deleted first. `furnishers` are commands that make new ones.
proc ::random::call_everything {furnishers} {
    variable usages
    variable objects
    variable journal
    chan seek $journal 0
    chan truncate $journal
    dict for {kind names} $objects {
        foreach name $names {
            catch {rename $name {}}
        }
        dict set objects $kind [lrange $names end end]
    }
    foreach furnisher $furnishers {
        adopt [$furnisher]
    }
    set methods [dict keys $usages {<*> enqueue*}]
    foreach key [Shuffled [concat [dict keys $usages] $methods $methods $methods]] {
        set command $key
        if {[regexp {^<(.*)>$} [lindex $key 0] -> kind]} {
            lset command 0 [object_of $kind]
        }
        Call $key [list {*}$command {*}[Arguments $key [dict get $usages $key]]]
        if {rand() < 0.01} {
            Meddle
        }
    }
    update
}

# The numbers of calls, of those that gave results, of commands, and of those that ever gave one.
proc ::random::totals {} {
    variable counts
    variable usages
    set results [dict filter $counts key {* results}]
    dict create calls [tcl::mathop::+ {*}[dict values $counts]] \
        results [tcl::mathop::+ {*}[dict values $results]] \
        commands [dict size $usages] commands_with_results [dict size $results]
}
