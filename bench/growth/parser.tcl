# Long scripts, parsed and run once.

case script-statements 5000 -setup {set script "x = 0\n[repeated $n {x = x + 1}]"} \
    -body {vexpr $script}

case script-variables 5000 \
    -setup {set script "v0 = 0\n[repeated $n {v[expr {$i + 1}] = v$i + 1}]"} \
    -body {vexpr $script}

case script-branches 300 -setup {
    set body "x = 0\n[repeated $n {if x >= 0 {v$i = 1; x += v$i}}]\nx"
} -body {vproc Long {} $body; Long}

case script-loops 100 -setup {set body "x = 0\n[repeated $n {for i$i=1:20 {x += i$i == 1}}]\nx"} \
    -body {vproc Long {} $body; Long}

case script-elseif 3000 \
    -setup {set script "[repeated $n {if n == $i {0}} " else"] else {n}"} -body {vexpr $script}

case script-loop-body 200 \
    -setup {set script "x = 0; for i=1:50 {[repeated $n {v$i = i; x += v$i == 1}]}; x"} \
    -body {vexpr $script} -steep "each variable that it changes might be a second name of any other"

case expression-terms 10000 -setup {set x 1; set script [repeated $n x +]} -body {vexpr $script}

case expression-arguments 10000 -setup {set script "size(vstack([repeated $n {$i} ,]))"} \
    -body {vexpr $script}

case literal-numbers 50000 -setup {set script "size({[repeated $n {$i.5}]})"} -body {vexpr $script}

case literal-rows 20000 -setup {set script "rows({[repeated $n {{$i 1.5}}]})"} -body {vexpr $script}

case vprocs 1000 -body {
    repeated $n {[vproc F$i {x} {x + 1}]}
    vexpr "x = 0\n[repeated $n {x = F${i}(x)}]"
}
