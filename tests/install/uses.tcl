# For each library that is loaded on first use: a script that needs it, and its result.

proc dicom_element {group element value} {
    binary format ssia* 0x$group 0x$element [string length $value] $value
}

# Without types and in Latin-2, so that it takes DCMTK's dictionary and its character sets.
proc write_dicom {path} {
    set file [open $path wb]
    puts -nonewline $file [dicom_element 0008 0005 "ISO_IR 101"]
    puts -nonewline $file [dicom_element 0010 0010 "\xa3ucja "]
    foreach {element value} {0010 1 0011 2 0100 8} {
        puts -nonewline $file [dicom_element 0028 $element [binary format s $value]]
    }
    puts -nonewline $file [dicom_element 7fe0 0010 \1\2]
    close $file
}

proc saved_and_loaded {path} {
    pinion::save $path {x {1 2 3}}
    pinion::load $path -name x
}

proc written_and_read {path} {
    pinion::imwrite $path [pinion::uint8 {{1 2} {3 4}}]
    pinion::imread $path
}

set uses {
    LAPACKE {{pinion::eigvalsh {{2 0} {0 3}}} {2.0 3.0}}
    CHOLMOD {{pinion::vexpr {float32(sparse({{4.0 2.0} {2.0 5.0}}) \ {8 12})}} {1.0 2.0}}
    UMFPACK {{pinion::vexpr {float32(sparse({{2.0 2.0} {0.0 4.0}}) \ {6 8})}} {1.0 2.0}}
    minizip {{saved_and_loaded a.npz} {1 2 3}}
    matio {{saved_and_loaded a.mat} {1 2 3}}
    HDF5 {{saved_and_loaded a.h5} {1 2 3}}
    libsndfile {{pinion::vexpr {audiowrite("a.flac", {0.5 0}, 8000); x, r = audioread("a.flac"); x}}
        {0.5 0.0}}
    NIfTI {{written_and_read a.nii} {{1 2} {3 4}}}
    Expat {{written_and_read a.ome.tif} {{1 2} {3 4}}}
    DCMTK {{
        write_dicom a.dcm
        set name [dict get [pinion::iminfo a.dcm] tags PatientName]
        list [pinion::imread a.dcm] [string equal $name \u0141ucja]
    } {{{1 2}} 1}}
    Cairo {{
        pinion::plot {1 2 3} {1 4 9} -xlabel Time -file a.png -width 300 -height 200
        lrange [pinion::shape [pinion::imread a.png]] 0 1
    } {200 300}}
    MPI {{package require pinion::mpi; pinion::mpi size} 1}
}

# The result of a use, or the code and the package that its error names.
proc outcome {library} {
    try {
        uplevel #0 [lindex [dict get $::uses $library] 0]
    } trap {PINION LIBRARY} {message options} {
        regexp {\(Debian: ([^ ,)]+)} $message -> message
        list [lindex [dict get $options -errorcode] 2] $message
    }
}
