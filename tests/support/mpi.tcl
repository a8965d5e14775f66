# Starting Open MPI's ranks, on the loopback interface alone.

source [file join [file dirname [info script]] setup.tcl]

testConstraint mpi [expr {
    [has_module mpi] &&
    ![catch {exec mpirun --version} version] && [string match *Open?MPI* $version]
}]

# Runs a script file on some ranks, and gives the job's exit status and its output.
proc run_ranks {count path {arguments {}} {environment {}}} {
    set settings [lmap {name value} $environment {string cat $name = $value}]
    set launcher {
        mpirun --allow-run-as-root --oversubscribe --bind-to none --timeout 300
        --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo
        --mca mpi_yield_when_idle 1 --mca odls_base_sigkill_timeout 0
    }
    try {
        list 0 [exec env {*}$settings {*}$launcher -n $count [interpreter] $path {*}$arguments \
            << {} 2>@1]
    } trap CHILDSTATUS {output options} {
        list [lindex [dict get $options -errorcode] 2] $output
    }
}

# The same for the text of a script, which has `rank` and the procedures of scale.tcl.
proc run_job {count script {environment {}}} {
    set path [makeFile [join [list [list source [project_file tests support scale.tcl]] {
        package require pinion::mpi
        namespace path pinion
        set rank [mpi rank]
    } $script] \n] job.tcl]
    try {
        run_ranks $count $path {} $environment
    } finally {
        removeFile job.tcl
    }
}
