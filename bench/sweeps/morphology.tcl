set images [concat [matrices uint8 {uint16 float32 float64}] {
    colour {a = with_channels(noise("uint8", n, n / 3, 3))}
    volume {a = noise("uint8", n / 32, n / 16, 512)}
}]
foreach {name body} {
    erode-3   {r = erode(a, 3)}
    erode-31  {r = erode(a, 31)}
    median-3  {r = median_filter(a, 3)}
    histogram {r = histogram(a)}
} {
    sweep rank-$name $body $images
}

foreach {name body sizes} {
    erode  {r = erode(a, size)}         {31 3 5 9 15 45 63}
    median {r = median_filter(a, size)} {3 5 7 9 15 31 63}
} {
    set windows {}
    foreach size $sizes {
        lappend windows $size "a = noise(\"uint8\", n, n); size = $size"
    }
    sweep window-$name $body $windows
}
