set operations {
    map     {r = a.*a + a}
    sum     {r = sum(flat(a))}
    argmax  {r = argmax(flat(a))}
    cumsum  {r = cumsum(a)}
    select  {r = a[a > 0.5]}
    sort    {r = sort(a)}
}

set lengths {2^26 {a = noise("float32", 2^26)}}
foreach power [expr {$class eq "gpu" ? {10 14 18 20 22 24 28 30} : {10 14 18 20 22 24}}] {
    lappend lengths 2^$power "a = to_device(noise(\"float32\", 2^$power))"
}
lappend lengths prime {a = noise("float32", 67108859)} \
    offset {a = noise("float32", 2^26)[1:]} reversed {a = flip(noise("float32", 2^26))}
foreach {name body} $operations {
    sweep length-$name $body $lengths
}

set layouts [concat [matrices float32 {uint16 float64}] {
    "3 columns" {a = noise("float32", n * n / 3, 3)}
    "3 rows"    {a = noise("float32", 3, n * n / 3)}
}]
foreach {name body} {
    map       {r = a.*a + a}
    row-scale {r = a .* a[0]}
    sum       {r = sum(flat(a))}
    sum-0     {r = sum(a, 0)}
    sum-1     {r = sum(a, 1)}
    argmax-0  {r = argmax(a, 0)}
    argmax-1  {r = argmax(a, 1)}
    cumsum-0  {r = cumsum(a, 0)}
    cumsum-1  {r = cumsum(a, 1)}
    sort-1    {r = sort(a, 1)}
    transpose {r = copy(a')}
    stencil   {r = a[1:, :] - a[:-2, :]}
} {
    sweep layout-$name $body $layouts
}

sweep fft {r = fft(a)} {
    2^24      {a = complex64(noise("float32", 2^24))}
    2^22      {a = complex64(noise("float32", 2^22))}
    10^7      {a = complex64(noise("float32", 10^7))}
    prime     {a = complex64(noise("float32", 16777213))}
    float32   {a = noise("float32", 2^24)}
    float64   {a = complex128(noise("float32", 2^24))}
}

# The work is the same in each case, and so is the size of `a`.
sweep product {r = x * y} [string map {MATRIX {noise("float32",}} {
    square     {a = MATRIX n / 2, n / 2); x = a; y = a}
    odd        {a = MATRIX n / 2 - 3, n / 2 - 3); x = a; y = a}
    offset     {a = MATRIX n / 2 + 1, n / 2 + 1)[1:, 1:]; x = a; y = a}
    transposed {a = MATRIX n / 2, n / 2); x = a'; y = a}
    tall       {a = MATRIX n / 2, n / 2); x = MATRIX 128 * n, n / 32); y = MATRIX n / 32, n / 32)}
    deep       {a = MATRIX n / 2, n / 2); x = MATRIX n / 32, 128 * n); y = MATRIX 128 * n, n / 32)}
    float64    {a = noise("float64", n / 2, n / 2); x = a; y = a}
}]
