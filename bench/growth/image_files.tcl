# Image files.

foreach format {png jpg bmp ppm tif} {
    case $format-rows 400 -files "imwrite a.$format \[ramps \$n 1000 3\] -channels 1" \
        -body "rows \[imread a.$format\]"
}

proc ramps {args} {
    reshape [uint8 [arange [tcl::mathop::* {*}$args]]] {*}$args
}

case png-files 200 -files {repeated $n {[imwrite z$i.png [ramps 32 32]]}} \
    -body {rows [imread_series z*.png]}

case pgm-pages 1000 -files {write a.pgm [string repeat "P5 32 32 255\n[string repeat x 1024]" $n]} \
    -body {rows [imread a.pgm]}

foreach {name path options} {
    tiff a.tif {}
    imagej a.tif {-spacing {2 1 1}}
    ome-tiff a.ome.tif {-spacing {2 1 1}}
    nifti a.nii {}
    nifti-gzip a.nii.gz {}
} {
    set write "imwrite $path \$stack $options"
    case $name-pages 1000 -files "set stack \[ramps \$n 32 32\]; $write" \
        -body "rows \[imread $path\]"
    case $name-saved-pages 1000 -setup {set stack [ramps $n 32 32]} -body "$write; set n"
}

source [file join $bench .. tests support dicom.tcl]

case dicom-files 300 -files {repeated $n {[write $i.dcm [dicom_slice 1 $i 32]]}} \
    -body {rows [imread .]}

case dicom-series 300 -files {repeated $n {[write $i.dcm [dicom_slice $i 0 32]]}} \
    -body {llength [list_series .]}
