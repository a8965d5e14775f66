# For the tests of compiled loops.

source [file join [file dirname [info script]] language.tcl]

# The value or the error of a program, as a script and as a vproc.
proc outcomes {program} {
    vproc ::as_vproc {} $program
    list [catch {evaluate $program} result] $result [catch as_vproc result] $result
}

# Gives nothing if the program's loops are compiled, and give what they do when walked.
proc differs_from_walking {program} {
    with_settings {-disable loops -hostlimit 1000000} {
        set walked [outcomes $program]
    }
    set compiled [outcomes $program]
    if {$compiled ne $walked} {
        return "walked: $walked\ncompiled: $compiled"
    }
    set report [pinion::explain {catch [list evaluate $program]}]
    if {![string match "*: compiled for*" $report]} {
        return $report
    }
}

# Their sums are of small whole numbers, and so have one value in any order.
set loops_over_slices {
    {a solver with a dot that grows} {
        m = double(reshape(arange(144) % 5, 12, 12)); x = zeros(12)
        for i=0:11 {x[i] = (i - dot(m[i, :i-1], x[:i-1])) % 7}
        x
    }
    {a slice that overlaps its own reversal} {
        y = double(arange(20))
        for k=1:19 {y[:k] = (y[:k] + 2 * flip(y[:k])) % 11; y[k] = sum(y[:k-1])}
        y
    }
    {slices that are longer than a work-group} {
        y = arange(4500) % 7
        for k=1:9 {n = 500 * k - 2; y[:n] = (y[:n] + flip(y[1:n+1])) % 11; y[k] = max(y[:n] .* arange(n + 1))}
        y
    }
    {columns and rows that follow each other} {
        p = ones(9, 12, type="int32")
        for j=1:11 {p[1:-2, j] = p[1:-2, j-1] + p[:-3, j-1]; p[j % 9, :] += 1}
        p
    }
    {small vectors as variables, and products} {
        a = {{0.0 1} {-1 1}}; v = {1.0 2}; w = zeros(20)
        for t=0:19 {u = a * v; v = u + {1 0}; w[t] = v' * u + max(v) - argmin(u)}
        list(v, w)
    }
    {blocks that broadcast, and totals along axes} {
        m = reshape(arange(120), 10, 12); r = zeros(10, 3); s = 0
        for i=0:8 {
            block = m[i:i+1, i:i+2] .* {1 2 3} - m[i:i+1, 0:0]
            r[i, :] = sum(block) + min(block, axis=1)[0]
            s += sum(flat(block)) + count(block[0] > 50)
        }
        list(r, s)
    }
}
