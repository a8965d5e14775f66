# Sound inputs for each check of file_checks.tcl, from which mutations start. Pinion writes some of
# them, into the current folder.

source [file join [file dirname [info script]] .. support dicom.tcl]

set samples(csv) [list \
    "\0x,y\r\n1.5,2\r\n-3,4e3\r\n" \
    "\1# note\n\"x\";\"y \"\"z\"\"\"\n1,5;(2)\n\"1.000,5\";NA\nTotal;3\n" \
    "\2\xef\xbb\xbfsep=|\n1|2%\n\$3|-Inf\n" \
    "\5 1  2\n 3  4\n" \
    "\x09x\ty\n1+2i\t(3-4j)\n"]

set samples(npy) [lmap {type order shape} {<i2 False {2, 3} >f4 True {3, 1} |b1 False 12,} {
    set header "{'descr': '$type', 'fortran_order': $order, 'shape': ($shape), }\n"
    binary format a8sa*a12 \x93NUMPY\1 [string length $header] $header \1\0\1
}]

set samples(table) [list \
    "\0x,y,site\n2026-03-14 15:09:26.5+01:00,007,\"a,\nb\"\n2026-03-15T08:00Z,12,'=1\n" \
    "\1Title\n\nx;y\n20260314;true\n2026-03;FALSE\n3:09 PM;true\n" \
    "\2x\ty\n3/14/26\tSat, March 14th, 2026\n1/2/26\t14-Mar-2026\n" \
    "\3x,x\n1.5,-999\nERR,18446744073709551615\n2.5,NA\n"]

set samples(matrix_market) [lmap {kind numbers} {
    {coordinate real symmetric}    "% note\n3 3 2\n1 1 1.5\n3 2 -4e2\n"
    {coordinate pattern general}   "2 3 2\n1 3\n2 1\n"
    {array complex hermitian}      "2 2\n1 0\n2 3\n4 0\n"
    {array integer skew-symmetric} "3 3\n1\n2\n3\n"
} {string cat "%%MatrixMarket matrix $kind\n" $numbers}]

set samples(description) [list \
    {{"shape": [2, 3, 1, 1], "axes": "TZYX", "truncated": true}} \
    [join {
        ImageJ=1.54 images=6 channels=2 slices=3 unit=micron zunit=nm spacing=2.5 xorigin=-1
        finterval=3 tunit=ms cf=0 c0=-32768 c1=1
    } \n] \
    {<OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06" UUID="a"><Image ID="0">
        <Pixels DimensionOrder="XYCZT" SizeC="1" SizeZ="3" SizeT="2" PhysicalSizeX="0.5"
            PhysicalSizeY="500" PhysicalSizeYUnit="nm"><Channel Name="b" SamplesPerPixel="1"/>
        <TiffData IFD="3" PlaneCount="3"/>
        <TiffData FirstT="1" PlaneCount="3"><UUID FileName="c">a</UUID></TiffData>
        <Plane TheZ="0" DeltaT="0" PositionZ="4"/><Plane TheZ="1" PositionZ="2"/>
        <Plane TheZ="2" PositionZ="0"/><Plane TheT="1" DeltaT="5"/></Pixels></Image></OME>}]

set samples(dicom) [list [dicom_slice 1 0 2] [dicom_slice 1 0 2 {
    0x28 0x08 IS 2  0x28 0x30 DS {0.5\2}  0x28 0x1052 DS -1024  0x28 0x1053 DS 2
    0x7fe0 0x10 OW 0123456789abcdef
}]]

apply {{} {
    set grey [pinion::uint8 [pinion::reshape [pinion::arange 30] 6 5]]
    set colour [pinion::with_channels [pinion::reshape $grey 2 5 3]]
    set stack [pinion::int16 [pinion::reshape $grey 3 2 5]]
    set mask [pinion::> $grey 9]
    set wave [pinion::/ $grey 30.0]
    set arrays [dict create a $stack note text names [list b cd] z [pinion::complex64 1+2i]]
    set nested [dict create s [dict create a $mask] m [pinion::sparse {0 1} {1 2} {1.5 2}]]
    set grid {-spacing {2 1 0.5} -unit mm -origin {1 2 3}}
    foreach {check extension command value options} [list \
        bmp   bmp     imwrite    $grey   {} \
        bmp   bmp     imwrite    $colour {} \
        jpeg  jpg     imwrite    $grey   {} \
        jpeg  jpg     imwrite    $colour {} \
        png   png     imwrite    $colour {} \
        pnm   ppm     imwrite    $colour {} \
        pnm   pbm     imwrite    $mask   {} \
        tiff  tif     imwrite    $colour {-compression lzw} \
        tiff  tif     imwrite    $stack  $grid \
        tiff  ome.tif imwrite    $stack  $grid \
        nifti nii     imwrite    $stack  $grid \
        nifti nii.gz  imwrite    $colour {} \
        npz   npz     save       $arrays {} \
        npz   npz     save       $arrays {-compress 1} \
        mat   mat     save       $arrays {} \
        mat   mat     save       $nested {} \
        mat   mat     save       $arrays {-compress 1} \
        sound wav     audiowrite $wave   {8000 -bits 24} \
        sound flac    audiowrite $wave   8000 \
    ] {
        pinion::$command sample.$extension $value {*}$options
        lappend ::samples($check) [check::Read sample.$extension]
        file delete sample.$extension
    }
}}

# How each format's files start. Those that the HDF5 library reads are left out.
set signatures {
    afni {^\s*type\s*=}  bmp ^BM  dicom ^.{128}DICM  ecat ^MATRIX7  jpeg ^\xff\xd8  mat {^MATLAB 5}
    mgh ^\0\0\0\1\0  minc ^CDF  nifti {^(\\\x01\0\0|\0\0\x01\\|\x1c\x02\0\0)}
    npy ^\x93NUMPY  npz ^PK  par {^# === DATA}  png ^\x89PNG  pnm ^P[1-6]
    sound ^(RIFF|RF64|fLaC)  tiff ^(II|MM)
}

# Takes in the small files of a folder and of those in it, each with the other half of its pair.
proc add_samples {folder} {
    foreach path [lsort [glob -types f -directory $folder * */*]] {
        set bytes [check::Read $path]
        foreach other [glob -nocomplain -path [file rootname $path] .{img,IMG,brik,BRIK,REC}] {
            append bytes $check::pair_mark [check::Read $other]
        }
        foreach {name signature} $::signatures {
            if {[string length $bytes] <= 16384 && [regexp $signature $bytes]} {
                lappend ::samples($name) $bytes
            }
        }
    }
}
