# shellcheck shell=bash disable=SC2154 # scripts/archive sets the folders
# Tries the archive in bare roots of Debian, which are kept in the work folder.

# What docs/install.md says that the system gives.
plot_packages=(libpangocairo-1.0-0 fonts-dejavu-core)
device_packages=(pocl-opencl-icd)

# in_root ROOT COMMAND...
#
# The mounts end with the command.
in_root() {
    # shellcheck disable=SC2016 # the inner shell expands them
    unshare --mount sh -ec 'mount -t proc proc "$1/proc"; mount -r -t sysfs sysfs "$1/sys"
        exec chroot "$@"' - "$1" \
        env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root LANG=C.UTF-8 \
        DEBIAN_FRONTEND=noninteractive "${@:2}"
}

# make_root ROOT PARENT PACKAGE...
#
# Copies the parent, or makes the Debian release of that name, and adds the packages.
make_root() {
    [[ ! -e $1/ready ]] || return 0
    say "Making $1"
    rm -rf --one-file-system "$1"
    if [[ -d $2 ]]; then
        cp --archive --link "$2" "$1"
        rm "$1/ready"
    else
        debootstrap --variant=minbase "$2" "$1" "$(debian_mirror)" >/dev/null
    fi
    in_root "$1" apt-get -qq update
    in_root "$1" apt-get -qq -o Dpkg::Use-Pty=0 install --yes --no-install-recommends "${@:3}" \
        >/dev/null
    touch "$1/ready"
}

# try_in_root ROOT TCL_VERSION...
#
# The root's name tells trial.tcl what it has.
try_in_root() {
    local place="/tmp/a folder" tcl
    rm -rf "${1:?}$place"
    mkdir "$1$place"
    tar --extract --file "$archive" --directory "$1$place"
    cp "$root"/tests/install/{trial,uses}.tcl "$1$place"
    for tcl in "${@:2}"; do
        echo "In ${1#"$work/"}, with Tcl $tcl:"
        in_root "$1" "TCLLIBPATH={$place}" "tclsh$tcl" "$place/trial.tcl" "${1##*/}"
    done
}

# Debian 11 gets no device, since its PoCL can't compile for recent processors.
try_in_roots() {
    local old=$work/roots/bullseye new=$work/roots/trixie
    mkdir -p "$old" "$new"
    make_root "$old/tcl" bullseye tcl8.6
    make_root "$old/plots" "$old/tcl" "${plot_packages[@]}"
    make_root "$new/tcl" trixie tcl8.6 tcl9.0
    make_root "$new/plots" "$new/tcl" "${plot_packages[@]}"
    make_root "$new/device" "$new/plots" "${device_packages[@]}"

    try_in_root "$old/tcl" 8.6
    try_in_root "$old/plots" 8.6
    try_in_root "$new/tcl" 8.6 9.0
    try_in_root "$new/plots" 8.6 9.0
    try_in_root "$new/device" 8.6 9.0
}
