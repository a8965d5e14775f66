# shellcheck shell=bash disable=SC2154 # scripts/archive sets the folders
# Puts the libraries that Pinion needs into the staged package, and checks the result.
#
# A program that loads Pinion may have its own libstdc++, libpng or HDF5, of any version. So each
# copy's file and all its symbols get a prefix: libz.so.1 becomes libpinion_z.so, and its `inflate`
# becomes `pinion_inflate`.

# What src/base/optional_library.hpp loads, less Pango and Cairo, which go with the system's fonts.
loaded_libraries=(lapacke openblas cholmod umfpack expat hdf5 matio minizip nifti2 sndfile)

# What the system gives. A process must have only one unwinder, one OpenCL loader and one MPI.
system_libraries='^(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util|gcc_s|OpenCL|mpi))\.so'

patchelf() {
    "$conda/bin/patchelf" "$@"
}

needed_from_conda() {
    patchelf --print-needed "$1" | grep -vE "$system_libraries" || true
}

own_name() {
    local name=${1#lib}
    echo "libpinion_${name%%.so*}.so"
}

# Several names can lead to one file, such as LAPACK's and OpenBLAS's.
name_of_copy() {
    own_name "$(patchelf --print-soname "$conda/lib/$1")"
}

# Copies libraries of conda and all that they need, and adds them to `originals`.
copy_libraries() {
    local library copy needed
    for library; do
        copy=$package/$(name_of_copy "$library")
        if [[ ! -e $copy ]]; then
            install "$conda/lib/$library" "$copy"
            originals+=("$(realpath "$conda/lib/$library")")
            mapfile -t needed < <(needed_from_conda "$copy")
            copy_libraries "${needed[@]}"
        fi
    done
}

# Conda writes its folder into libraries, as in FOLDER/etc/OpenCL/vendors. As many slashes take its
# place, which leaves paths that only root can make.
strip_library() {
    "$conda/bin/x86_64-conda-linux-gnu-strip" --strip-unneeded "$1"
    patchelf --remove-rpath "$1"
    LC_ALL=C sed --in-place "s|$conda|${conda//?//}|g" "$1"
}

rename_within() {
    local needed options=()
    for needed in $(needed_from_conda "$1"); do
        options+=(--replace-needed "$needed" "$(name_of_copy "$needed")")
    done
    patchelf --rename-dynamic-symbols "$work/symbols.txt" "$1"
    # shellcheck disable=SC2016 # the dynamic loader expands it
    patchelf "${options[@]}" --set-soname "${1##*/}" --set-rpath '$ORIGIN' "$1"
}

# pkgIndex.tcl loads libspare.so where there is no libOpenCL.so.1, and that brings in this one.
add_spare_loader() {
    local loader=$package/opencl/libOpenCL.so.1 spare=$package/opencl/libspare.so
    install -D "$conda/lib/libOpenCL.so.1" "$loader"
    originals+=("$(realpath "$conda/lib/libOpenCL.so.1")")
    "$CC" -shared -fPIC -o "$spare" -Wl,--no-as-needed "$loader" -x c - \
        <<<'int Spare_Init(void* interp) { return 0; }'
    strip_library "$loader"
    strip_library "$spare"
    # shellcheck disable=SC2016
    patchelf --set-rpath '$ORIGIN' "$spare"
}

# Each package's notices, and the recipe that names its source.
add_licences() {
    local folder=$package/doc/licences records record name source
    mkdir "$folder"
    records=$(printf '"%s"\n' "${originals[@]#"$conda/"}" |
        grep --recursive --files-with-matches -F -f - "$conda/conda-meta")
    for record in $records "$conda"/conda-meta/lib{gcc,stdcxx}-devel*.json; do
        name=$(basename "$record" .json)
        source=$(jq --raw-output .extracted_package_dir "$record")/info
        mkdir "$folder/$name"
        jq --raw-output '"Licence: \(.license)", "From conda-forge: \(.fn)"' "$record" \
            >"$folder/$name/README"
        find "$source" -path '*/licenses/*' -type f -exec cp --backup=numbered {} "$folder/$name" \;
        find "$source" \( -name meta.yaml -o -name rendered_recipe.yaml \) -not -path '*/parent/*' \
            -exec cp {} "$folder/$name" \;
    done
    for name in "${debian_packages[@]}" "${kernel_packages[@]}"; do
        install -D --mode=644 "$debian/usr/share/doc/$name/copyright" "$folder/$name/copyright"
    done
    cp /usr/share/common-licenses/{GPL-2,GPL-3,LGPL-2.1} "$folder"
    cp "$conda/share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION" "$folder/GCC-exception"
}

bundle_libraries() {
    local modules=("$package"/*.so) originals=() needed file name
    mapfile -t needed < <(for file in "${modules[@]}"; do needed_from_conda "$file"; done)
    for name in "${loaded_libraries[@]}"; do
        needed+=("lib$name.so")
    done
    copy_libraries "${needed[@]}"

    nm --dynamic --defined-only --without-symbol-versions "${originals[@]}" |
        awk 'NF == 3 && $2 != "A" {print $3, "pinion_" $3}' | sort -u >"$work/symbols.txt"
    for file in "$package"/*.so; do
        strip_library "$file"
        rename_within "$file"
    done
    for name in "${loaded_libraries[@]}"; do
        file=$package/$(own_name "lib$name.so")
        [[ -e $file ]] || ln --symbolic "$(name_of_copy "lib$name.so")" "$file"
    done

    mkdir "$package/dcmtk"
    cp --recursive "$conda"/share/dcmtk*/{dicom.dic,private.dic,csmapper,esdb} "$package/dcmtk"
    add_spare_loader
    add_licences
}

# check_versions NAME OLDEST FILE...
check_versions() {
    local newest
    newest=$(objdump --private-headers "${@:3}" | sed -n "s/.* $1_\([0-9.]*\)$/\1/p" |
        sort --version-sort | tail -n 1)
    printf '%s\n' "$newest" "$2" | sort --version-sort --check=quiet ||
        fail "the archive needs $1_$newest, which is newer than $2"
}

check_package() {
    local libraries sysroot=$conda/x86_64-conda-linux-gnu/sysroot/lib64 file
    mapfile -t libraries < <(find "$package" -type f -name '*.so*')
    check_versions GLIBC "$oldest_glibc" "${libraries[@]}"
    check_versions GCC "$oldest_gcc" "${libraries[@]}"
    if grep --recursive --files-with-matches -F -e "$work" -e "$root/" "$package"; then
        fail "those files name a folder of this machine"
    fi
    if nm --dynamic --defined-only --print-file-name "$package"/*.so |
        grep -vE ' (A .*|. (pinion_.*|Pinion_Init))$'; then
        fail "those symbols could clash with another library's"
    fi
    # The oldest glibc's own loader must find every symbol.
    for file in "$package"/*.so; do
        if LD_TRACE_LOADED_OBJECTS=1 LD_BIND_NOW=1 LD_WARN=1 "$sysroot/ld-linux-x86-64.so.2" \
            --library-path "$sysroot:$conda/lib" "$file" 2>&1 | grep -E 'undefined|not found'; then
            fail "${file##*/} does not load with glibc $oldest_glibc"
        fi
    done
}
