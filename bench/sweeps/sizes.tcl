# Square images from 2^10 pixels, up to 2^30 on a GPU.
foreach {name body image} {
    gaussian {r = gaussian(a, 3)}      {noise("float32", side, side)}
    erode    {r = erode(a, 3)}         {noise("uint8", side, side)}
    median   {r = median_filter(a, 3)} {noise("uint8", side, side)}
    label    {r = label(a)}            {gaussian(noise("float32", side, side), 6) > 0.5}
    distance {r = distance(a)}         {gaussian(noise("float32", side, side), 6) > 0.5}
} {
    set squares [list square "side = n; a = $image"]
    foreach power [expr {$class eq "gpu" ? {10 14 18 20 22 24 28 30} : {10 14 18 20 24}}] {
        lappend squares 2^$power "side = [expr {2**($power / 2)}]; a = to_device($image)"
    }
    sweep size-$name $body $squares
}
