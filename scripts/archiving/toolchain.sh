# shellcheck shell=bash disable=SC2154 # scripts/archive sets the folders
# The compiler and the libraries of the archive. They come from conda-forge, which builds for an old
# glibc, and what it lacks comes from Debian 13. Nothing is installed outside the work folder.

conda_packages=(
    gxx_impl_linux-64=13 "sysroot_linux-64=$oldest_glibc" 'patchelf>=0.18'
    ocl-icd opencl-headers fmt=9 xxhash zlib libpng libjpeg-turbo libtiff libexif
    libmatio 'hdf5=1.14=nompi*' libsndfile dcmtk openjpeg expat
    liblapacke 'openblas=*=pthreads*' suitesparse
    # HDF5 links it, and later versions bring 37 MB of ICU.
    'libcurl<8.18'
    # The system gives these, and only their headers are used.
    pango glib xorg-xorgproto openmpi=4
)
debian_packages=(tcl8.6-dev tk8.6-dev tcl9.0-dev tk9.0-dev libgl-dev
    libcsv3 libnifti2-2 libminizip1t64)
# These write kernels, so they are this machine's versions, with which the tests have run.
kernel_packages=(libvkfft-dev librandom123-dev)
debian_sources=(libcsv nifticlib zlib)

# The mirror that this machine uses.
debian_mirror() {
    # shellcheck disable=SC2016 # apt-get expands it
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p | grep . ||
        fail "apt-get knows no mirror of Debian; run apt-get update"
}

get_from_conda() {
    command -v micromamba >/dev/null || fail "micromamba was not found on PATH"
    # The solver would otherwise choose what suits this machine's glibc and processor.
    CONDA_OVERRIDE_GLIBC=$oldest_glibc CONDA_OVERRIDE_ARCHSPEC=x86_64 micromamba create --yes \
        --quiet --prefix "$conda" --override-channels --channel conda-forge "${conda_packages[@]}"
}

get_from_debian() (
    local mirror file
    mirror=$(debian_mirror)
    mkdir -p "$debian/lists"
    cd "$debian" || exit
    printf "%s $mirror trixie main\n" deb deb-src >sources.list
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$PWD/lists" -o Dir::State::status=/dev/null -o "Dir::Cache=$PWD")
    "${apt[@]}" update
    "${apt[@]}" download "${debian_packages[@]}"
    apt-get -qq download "${kernel_packages[@]}"
    "${apt[@]}" source --download-only "${debian_sources[@]}"
    for file in *.deb; do
        dpkg-deb --extract "$file" .
    done
    for file in *.orig.tar.*z; do
        mkdir -p "${file%%_*}"
        tar --extract --file "$file" --directory "${file%%_*}" --strip-components 1
    done
)

# compile_library NAME VERSION HEADER_FOLDER SOURCE...
#
# Debian's own builds need a newer glibc.
compile_library() {
    local file=lib$1.so.$2 folders=("${@:4}")
    folders=("${folders[@]%/*}")
    "$CC" -O2 -w -fPIC -shared "-Wl,-soname,$file" -o "$conda/lib/$file" "-I$conda/include" \
        "${folders[@]/#/-I}" "${@:4}" -Wl,--as-needed -lz -lm
    ln --symbolic "$file" "$conda/lib/lib$1.so"
    mkdir -p "$conda/include/$3"
    find "${folders[@]}" -maxdepth 1 -name '*.h' -exec cp --preserve {} "$conda/include/$3" \;
}

get_toolchain() {
    local stamp=$work/toolchain.sh
    if ! cmp --silent "${BASH_SOURCE[0]}" "$stamp"; then
        say "Getting the compiler and the libraries"
        rm -rf "$conda" "$debian" "$work/build/CMakeCache.txt"
        get_from_conda
        get_from_debian
        compile_library csv 3 . "$debian/libcsv/libcsv.c"
        compile_library nifti2 2 nifti "$debian"/nifticlib/{nifti2/nifti2_io,znzlib/znzlib}.c
        compile_library minizip 1 minizip "$debian"/zlib/contrib/minizip/{ioapi,unzip,zip}.c
        cp "${BASH_SOURCE[0]}" "$stamp"
    fi
}
