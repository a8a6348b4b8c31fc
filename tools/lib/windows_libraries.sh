# shellcheck shell=bash
# Cross-compiles luafx's libraries for Windows, from Debian's source packages, into
# build/windows/prefix. Each is built once for each version. Source common.sh first.
: "${root:?}"

MINGW=x86_64-w64-mingw32
WINDOWS_PREFIX=$(readlink -f "$root")/build/windows/prefix
# The versions of the Linux build are the ones built, since others would emit other bytes.
WINDOWS_LIBRARIES=(
    liblz4-dev liblua5.4-dev libuv1-dev libmimalloc-dev
    libspirv-cross-c-shared-dev glslang-dev spirv-tools
)
# MinGW's own printf, because that of msvcrt.dll writes numbers in its own way.
LIBRARY_FLAGS=(-O2 -DNDEBUG -D__USE_MINGW_ANSI_STDIO=1 -ffunction-sections)

# fetch_source PACKAGE VERSION: unpacks it as ./source, with Debian's patches. The system's own
# lists of packages are left alone, so this does not need root.
fetch_source() {
    local state=$WINDOWS_PREFIX/../apt
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list"
        -o Dir::Etc::SourceParts=/dev/null -o "Dir::State::Lists=$state/lists"
        -o "Dir::Cache=$state/cache" -o APT::Sandbox::User=root)
    if [[ ! -d $state ]] || ! "${apt[@]}" source --download-only "$1=$2"; then
        mkdir -p "$state/lists/partial" "$state/cache"
        need_package_lists
        # shellcheck disable=SC2016 # these are apt's fields
        apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
            'Origin: Debian' 'Created-By: Packages' | uniq >"$state/sources.list"
        "${apt[@]}" update
        "${apt[@]}" source --download-only "$1=$2" ||
            die "Debian no longer has the source of $1 $2; upgrade its packages and try again"
    fi
    dpkg-source --no-check -x ./*.dsc source
}

need_package_lists() { [[ -n $(apt-get indextargets 'Origin: Debian') ]] || apt_get update; }

# with_cmake "TARGET..." OPTION...: builds those static libraries of ./source, and installs them.
with_cmake() {
    cmake -S source -B objects -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_{C_COMPILER=$MINGW-gcc,CXX_COMPILER=$MINGW-g++}-posix \
        "-DCMAKE_C_FLAGS=${LIBRARY_FLAGS[*]}" "-DCMAKE_CXX_FLAGS=${LIBRARY_FLAGS[*]} -Wa,-mbig-obj" \
        "${@:2}"
    # shellcheck disable=SC2086 # a list
    cmake --build objects -j "$(nproc)" --target $1
    find objects -name 'lib*.a' -exec install -m 644 -t "$WINDOWS_PREFIX/lib" {} +
}

# with_gcc NAME ARGUMENT...: makes libNAME.a from a few C files.
with_gcc() {
    $MINGW-gcc-posix -c "${LIBRARY_FLAGS[@]}" "${@:2}"
    rm -f "$WINDOWS_PREFIX/lib/lib$1.a"
    $MINGW-ar rcsD "$WINDOWS_PREFIX/lib/lib$1.a" ./*.o
}

add_headers() { cp -r "$@" "$WINDOWS_PREFIX/include"; }

cross_lz4() {
    with_gcc lz4 source/lib/lz4{,hc}.c
    add_headers source/lib/lz4{,hc}.h
}

cross_lua5.4() {
    sed -i '/deb-multiarch/d' source/src/luaconf.h # it only names a folder of Debian's
    rm source/src/lua{,c}.c
    with_gcc lua -DLUA_COMPAT_5_3 source/src/*.c
    add_headers source/src/{lua,luaconf,lauxlib,lualib}.h
}

cross_libuv1() {
    with_cmake uv_a -DLIBUV_BUILD_TESTS=OFF
    add_headers source/include/*
}

cross_mimalloc() {
    with_gcc mimalloc -Isource/include source/src/static.c
    add_headers source/include/mimalloc.h
}

cross_spirv-cross() {
    with_cmake spirv-cross-c -DSPIRV_CROSS_{CLI,ENABLE_TESTS,ENABLE_CPP,ENABLE_REFLECT}=OFF
    add_headers source/{spirv_cross_c,spirv,GLSL.std.450}.h
}

cross_glslang() {
    with_cmake "SPIRV glslang glslang-default-resource-limits" \
        -D{BUILD_EXTERNAL,ENABLE_CTEST,ENABLE_OPT,ENABLE_SPVREMAPPER}=OFF
    add_headers /usr/include/glslang
}

# Only the validator and the disassembler: luafx has its own optimiser.
cross_spirv-tools() {
    with_cmake SPIRV-Tools-static -DSPIRV-Headers_SOURCE_DIR="$WINDOWS_PREFIX" \
        -DSPIRV_SKIP_{TESTS,EXECUTABLES}=ON -DSPIRV_WERROR=OFF
    add_headers source/include/spirv-tools
}

# cross_compile PACKAGE VERSION: one source package.
cross_compile() (
    set -e
    cd "$WINDOWS_PREFIX/../work"
    fetch_source "$1" "$2"
    "cross_$1"
)

build_windows_libraries() {
    need_packages g++-mingw-w64-x86-64-posix cmake ninja-build python3 dpkg-dev \
        "${WINDOWS_LIBRARIES[@]}" spirv-headers libxxhash-dev libvulkan-dev
    local home=$WINDOWS_PREFIX/.. package version
    mkdir -p "$WINDOWS_PREFIX"/{include,lib,built}
    # These are headers alone, the same for every system.
    cp -rup /usr/include/{spirv,vulkan,vk_video,xxhash.h} "$WINDOWS_PREFIX/include"
    for package in "${WINDOWS_LIBRARIES[@]}"; do
        read -r package version < <(dpkg-query -W -f '${source:Package} ${source:Version}\n' "$package")
        changed "$WINDOWS_PREFIX/built/$package" "$version" || continue
        say "building $package $version for Windows"
        rm -rf "$home/work" && mkdir "$home/work"
        cross_compile "$package" "$version" &>"$home/$package.log" </dev/null &
        wait $! || die "could not build $package:"$'\n'"$(tail -n 30 "$home/$package.log")"
        echo "$version" >"$WINDOWS_PREFIX/built/$package"
    done
    rm -rf "$home/work"
}
