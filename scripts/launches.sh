# shellcheck shell=bash
# Records the kernels that tests/kernels/ launches on Oclgrind. Source common.sh first.

# Holds log.txt, with "file.cl:kernel source" for each launch, and those sources.
launches=${root:?}/build/launches

# Prints "file.cl:kernel" for each kernel that Oclgrind can run. It can't run those whose
# work-groups wait for each other, which only NVIDIA's driver and PoCL are given.
list_kernels() {
    grep -rzoP --include='*.cl' '(?m)^\w*(kernel|KERNEL)\b(.*void)?\s+\K\w+(?=\()' "$root/src" |
        tr '\0' '\n' | sed 's|.*/||' | grep -vE ":scan_in_one_pass|^radix_sweep" | sort -u
}

start_recording() {
    rm -rf "$launches"
    mkdir -p "$launches"
    : >"$launches/log.txt"
    cc -shared -fPIC -o "$launches/recorder.so" "$root/tests/sanitize/launches.c" \
        -lOpenCL -ldl -lxxhash
}

# Runs the long form of the tests, with the given options of the runner.
record_launches() {
    PINION_TEST_LONG=1 PINION_TEST_LAUNCHES=$launches \
        "$root/scripts/test" "$@" -preload "$launches/recorder.so" kernels/
}

# A kernel in a file of helpers is logged under the file that uses them, so where only one file
# has a kernel of some name, the name is enough.
list_unlaunched() {
    awk -F '[: ]' '
        FILENAME == ARGV[1] { launched[$1 ":" $2]; launched[$2]; next }
        { names[$0] = $2; ++files[$2] }
        END { for (k in names) if (!((files[names[k]] == 1 ? names[k] : k) in launched)) print k }
    ' "$launches/log.txt" <(list_kernels)
}

require_all_launched() {
    if list_unlaunched | sort | grep .; then
        echo "No test in tests/kernels/ launched those kernels under Oclgrind"
        return 1
    fi
    echo "All $(list_kernels | wc -l) kernels ran under Oclgrind"
}
