# shellcheck shell=bash
# What the scripts share: installing packages and building. Their own words go to standard error,
# so that standard output belongs to the Tcl script or the tests.
#
# scripts/run and scripts/test are for macOS too, which has bash 3.2 and BSD's tools.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() {
    printf '%s\n' "$*" >&2
}

# Prints "package description" for each line of packages.txt with one of the given needs.
packages_for() {
    local need rest
    while read -r need rest; do
        if [[ " $* " == *" $need "* ]]; then
            printf '%s\n' "$rest"
        fi
    done <"$root/scripts/packages.txt"
}

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

# install_packages NEED...
install_packages() {
    if ! has_apt; then
        if [[ ! -d $root/build/lib ]]; then
            say "Packages are installed only on Debian and Ubuntu. Make sure that you have:"
            packages_for "$@" | sed 's/^[^ ]* */  /' >&2
        fi
        return
    fi

    local installed package missing=()
    installed=$(dpkg-query --show --showformat='<${Package} ${db:Status-Status}>')
    for package in $(packages_for "$@" | cut -d' ' -f1 | sort -u); do
        if [[ $installed != *"<$package installed>"* ]]; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]} == 0)); then
        return
    fi

    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "Packages are missing. As root, run: apt-get install ${missing[*]}"
            return 1
        fi
        apt=(sudo "${apt[@]}")
    fi
    say "Installing with apt-get: ${missing[*]}"
    # One unreachable source fails the update, though the others may have all that is needed.
    "${apt[@]}" update </dev/null >&2 || true
    "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" </dev/null >/dev/null
}

# Reduces the build's output to one line, and to nothing when no file needs compiling.
show_progress() {
    local line announced=
    while read -r line; do
        if [[ $line != \[*\]\ Building* ]]; then
            continue
        fi
        if [[ -z $announced ]]; then
            say "Building Pinion in $1; the first time takes some minutes."
            announced=yes
        fi
        if [[ -t 2 ]]; then
            printf '%s\r' "${line%% Building*}" >&2
        fi
    done
    if [[ -n $announced && -t 2 ]]; then
        printf '\033[K' >&2
    fi
}

# build FOLDER [TARGET]
#
# PINION_CMAKE_OPTIONS holds options for CMake, such as -DCMAKE_BUILD_TYPE=Debug.
build() (
    local folder=$1 target=${2:-all} options=()
    local log=$folder/build.log stamp=$folder/configured
    read -ra options <<<"${PINION_CMAKE_OPTIONS:-}"
    mkdir -p "$folder"
    # Scripts that start together take turns.
    exec 9>"$folder/build.lock" </dev/null
    if [[ $OSTYPE != darwin* ]]; then
        flock 9
        export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
    fi

    export CMAKE_GENERATOR=Ninja
    if ! {
        # A package installed since the last time, such as MPI, may allow more to be built.
        if [[ ! -f $stamp || /var/lib/dpkg/status -nt $stamp || ${#options[@]} -gt 0 ]]; then
            cmake -S "$root" -B "$folder" ${options[@]+"${options[@]}"} && touch "$stamp"
        fi && cmake --build "$folder" --target "$target"
    } 2>&1 | tee "$log" | show_progress "$folder"; then
        grep -v '^\[[0-9/ %]*\] ' "$log" >&2
        say "The build failed; its log is $log"
        return 1
    fi
)

# build_sanitized address|thread
build_sanitized() (
    cd "$root" && CC=clang CXX=clang++ \
        PINION_CMAKE_OPTIONS="-S tests/sanitize -DSANITIZER=$1 ${PINION_CMAKE_OPTIONS:-}" \
        build "$root/build/$1"
)

# Lets tclsh find the built packages. TCLLIBPATH is a Tcl list, so Tcl quotes the folder.
use_build() {
    TCLLIBPATH="$(folder=$root/build/lib tclsh <<<"puts [list \$env(folder)]") ${TCLLIBPATH:-}"
    export TCLLIBPATH
}
