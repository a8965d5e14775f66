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

# try_in_root RELEASE TCL_VERSION...
#
# Each root has more than the one before.
try_in_root() {
    local release=$1 roots=$work/roots/$1 place="/tmp/a folder" has tcl
    shift
    mkdir -p "$roots"
    make_root "$roots/tcl" "$release" "${@/#/tcl}"
    make_root "$roots/plots" "$roots/tcl" "${plot_packages[@]}"
    make_root "$roots/device" "$roots/plots" "${device_packages[@]}"
    for has in tcl plots device; do
        rm -rf "${roots:?}/$has$place"
        mkdir "$roots/$has$place"
        tar --extract --file "$archive" --directory "$roots/$has$place"
        cp "$root"/tests/install/{trial,uses}.tcl "$roots/$has$place"
        for tcl; do
            echo "Debian $release, Tcl $tcl, with $has:"
            in_root "$roots/$has" "TCLLIBPATH={$place}" "tclsh$tcl" "$place/trial.tcl" "$has"
        done
    done
}
