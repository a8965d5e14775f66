set images [concat [matrices float32 {uint8 uint16 float64}] {
    colour {a = with_channels(noise("float32", n, n / 3, 3))}
    volume {a = noise("float32", n / 32, n / 16, 512)}
}]
foreach {name body} {
    gaussian  {r = gaussian(a, 3)}
    correlate {r = correlate(a, ones(5, 5))}
    sobel     {r = sobel(a, 0)}
} {
    sweep filter-$name $body $images
}

foreach {name body} {
    gaussian {r = gaussian(a, (size - 1) / 8.0)}
    box      {r = box_filter(a, size)}
} {
    set windows {}
    foreach size {25 3 9 41 63 201} {
        lappend windows $size "a = noise(\"float32\", n, n); size = $size"
    }
    sweep window-$name $body $windows
}

set windows {}
foreach size {5 3 7 11 15 31 63} {
    lappend windows $size "a = noise(\"float32\", n, n); w = to_host(rand($size, $size))"
}
sweep window-correlate {r = correlate(a, w)} $windows
