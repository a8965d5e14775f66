# The shapes of a mask, and then the patterns that have the most runs, the longest chains of them,
# and the most distant zeros.
set masks {}
foreach {title shape} {
    blobs  {n, n}
    odd    {n - 1, n + 17}
    tall   {n * n / 5, 5}
    wide   {5, n * n / 5}
    volume {n / 32, n / 16, 512}
} {
    lappend masks $title "a = gaussian(noise(\"float32\", $shape), 6) > 0.5"
}
foreach {title view} {offset {[1:, 1:]} transposed '} {
    lappend masks $title "[dict get $masks blobs]; a = to_device(a)$view"
}
set coordinates {x = stretch(int32(linspace(0, n - 1, n)), n, n); y = x'}
foreach {title pattern} {
    noise        {noise("float32", n, n) < 0.6}
    checkerboard {(x + y) % 2 == 0}
    comb         {x % 2 == 0 || y == n - 1}
    disk         {hypot(x - n / 2, y - n / 2) < n / 2}
} {
    lappend masks $title "$coordinates; a = $pattern"
}

foreach {name body} {
    label        {r = label(a)}
    fill-holes   {r = fill_holes(a)}
    remove-small {r = remove_small(a, 200, 2)}
    distance     {r = distance(a)}
} {
    sweep objects-$name $body $masks
}

sweep objects-measure {r = pinion::measure(a)} [dict map {title setup} $masks {
    string cat $setup "; a = label(a)"
}]
