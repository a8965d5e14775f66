# Files of arrays and tables.

case csv-rows 20000 -files {vexpr {save("a.csv", rand(n, 5), columns="a b c d e")}} \
    -body {vexpr {rows(load("a.csv"))}}

case csv-columns 2000 -files {save a.csv [rand 20 $n] -columns [repeated $n {c$i}]} \
    -setup {set names [lreverse [repeated $n {c$i}]]} \
    -body {vexpr {cols(load("a.csv", columns=names))}}

case table-rows 20000 -files {vexpr {save("a.csv", rand(n, 5), columns="a b c d e")}} \
    -body {vexpr {size(load_table("a.csv")["e"])}}

case table-columns 2000 -files {save a.csv [rand 20 $n] -columns [repeated $n {c$i}]} \
    -body {dict size [load_table a.csv]}

case table-equal-names 2000 -files {write a.csv "[repeated $n level ,]\n[repeated $n {$i.5} ,]\n"} \
    -body {dict size [load_table a.csv]}

case table-dates-and-text 20000 -files {
    write a.csv "time,site,n\n[repeated $n {2026-03-14 08:[expr {10 + $i % 50}],"site $i",$i}]\n"
} -body {vexpr {size(load_table("a.csv")["time"])}}

case table-long-cell 20000 -files {write a.csv "note,n\n\"[repeated $n {line $i}]\",1\n"} \
    -body {llength [split [lindex [dict get [load_table a.csv] note] 0] \n]}

case table-distinct-keys 20000 \
    -setup {set table [dict create key [split [repeated $n {k$i}]] x [rand $n]]} \
    -body {vexpr {size(group_by(table, "key", mean="x", median="x")["count"])}}

case table-saved-columns 2000 -setup {set table [repeated $n {c$i {1 2 3}}]} \
    -body {save_table a.csv $table; dict size $table}

foreach format {npy npz mat h5} {
    set item [expr {$format eq "npy" ? "" : "-name data"}]
    case $format-elements 500000 -files "save a.$format \[rand \$n\]" \
        -body "size \[pinion::load a.$format $item\]"
}

foreach format {npz mat h5} {
    set items {set items [dict create {*}[repeated $n {v$i {1 2 3}}]]}
    case $format-variables 500 -files "$items; save a.$format \$items" \
        -body "dict size \[pinion::load a.$format\]"
    case $format-saved-variables 500 -setup $items -body "save a.$format \$items; set n"
}

foreach format {mat h5} {
    case $format-strings 2000 \
        -files "save a.$format \[dict create a \[split \[repeated \$n {s\$i}\]\]\]" \
        -body "llength \[pinion::load a.$format -name a\]"
}

case h5-appended-rows 100 -setup {file delete a.h5} -body {
    vexpr {for i=1:n {save("a.h5", ones(1, 100), name="a", append=1)}}
    lindex [dict get [contents a.h5] a shape] 0
}

case h5-attributes 300 -files {
    save a.h5 1
    save_attributes a.h5 [repeated $n {a$i $i}]
} -body {dict size [load_attributes a.h5]}

foreach format {wav flac} {
    case $format-samples 200000 -files "audiowrite a.$format \[rand \$n 2\] 48000 -bits 16" \
        -body "rows \[lindex \[audioread a.$format\] 0\]"
}

case raw-elements 500000 -files {save_raw a.bin [rand $n] -byteorder big} \
    -body {size [load_raw a.bin float64 -byteorder big]}

case matrix-market-entries 50000 \
    -files {vexpr {mmwrite("a.mtx", sparse(randint(0, n - 1, n), arange(n), rand(n), n, n))}} \
    -body {nnz [mmread a.mtx]}
