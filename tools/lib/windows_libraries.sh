# shellcheck shell=bash
# Cross-compiles libraries for Windows, from Debian's source packages, into build/windows/prefix.
# Each is built once for each version. Source common.sh first.
: "${root:?}"

MINGW=x86_64-w64-mingw32
WINDOWS_HOME=$(readlink -f "$root")/build/windows
WINDOWS_PREFIX=$WINDOWS_HOME/prefix
# MinGW's own printf, because that of msvcrt.dll writes numbers in its own way.
LIBRARY_FLAGS=(-O2 -DNDEBUG -D__USE_MINGW_ANSI_STDIO=1)
# Below /usr/include. They are the same for every system, as libuv's are not.
PORTABLE_HEADERS=(
    glslang spirv spirv-tools vulkan vk_video
    'lua5.4/*.h' 'spirv_cross/*.h' lz4.h lz4hc.h xxhash.h
)

# fetch_source PACKAGE VERSION: unpacks it as ./source, with Debian's patches. The system's own
# lists of packages are left alone.
fetch_source() {
    local state=$WINDOWS_HOME/apt
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list"
        -o Dir::Etc::SourceParts=/dev/null -o "Dir::State::Lists=$state/lists"
        -o "Dir::Cache=$state/cache" -o APT::Sandbox::User=root)
    if [[ ! -d $state ]] || ! "${apt[@]}" source --download-only "$1=$2"; then
        mkdir -p "$state/lists/partial" "$state/cache"
        [[ -n $(apt-get indextargets 'Origin: Debian') ]] || apt_get update
        # shellcheck disable=SC2016 # these are apt's fields
        apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
            'Origin: Debian' 'Created-By: Packages' | uniq >"$state/sources.list"
        "${apt[@]}" update
        "${apt[@]}" source --download-only "$1=$2" ||
            die "cannot get the source of $1 $2; if Debian has a newer one, upgrade to it"
    fi
    dpkg-source --no-check -x ./*.dsc source
}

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

# make_archive NAME COMPILER OPTION...: makes libNAME.a from the files listed on standard input.
make_archive() {
    xargs -n 1 -P "$(nproc)" "${@:2}" -c "${LIBRARY_FLAGS[@]}"
    rm -f "$WINDOWS_PREFIX/lib/lib$1.a"
    $MINGW-ar rcsD "$WINDOWS_PREFIX/lib/lib$1.a" ./*.o
}

cross_lz4() {
    echo source/lib/lz4{,hc}.c | make_archive lz4 $MINGW-gcc-posix
    install -D -m 644 -t "$WINDOWS_PREFIX/lz4" source/lib/{lz4.c,lz4.h,LICENSE} # for games
}

cross_lua5.4() {
    rm source/src/lua{,c}.c
    # Lua takes Windows to lack log2, and would divide two logarithms, which rounds twice.
    sed -i 's/^#if !defined(LUA_USE_C89)/#if 1/' source/src/lmathlib.c
    echo source/src/*.c | make_archive lua $MINGW-gcc-posix -DLUA_COMPAT_5_3 -I"$WINDOWS_PREFIX/include"
}

cross_libuv1() {
    with_cmake uv_a -DLIBUV_BUILD_TESTS=OFF
    cp -r source/include/* "$WINDOWS_PREFIX/include"
}

# With clang, because MinGW's GCC makes a thread's variables with malloc, which this is to replace.
cross_mimalloc() {
    echo source/src/static.c | make_archive mimalloc clang --target=$MINGW -Isource/include
}

cross_spirv-cross() {
    with_cmake spirv-cross-c -DSPIRV_CROSS_{CLI,ENABLE_TESTS,ENABLE_CPP,ENABLE_REFLECT}=OFF
}

cross_glslang() {
    with_cmake "SPIRV glslang glslang-default-resource-limits" \
        -D{BUILD_EXTERNAL,ENABLE_CTEST,ENABLE_OPT,ENABLE_SPVREMAPPER}=OFF
}

# Not the optimiser, which would double the time: luafx has its own.
cross_spirv-tools() {
    with_cmake SPIRV-Tools-static -DSPIRV-Headers_SOURCE_DIR="$WINDOWS_PREFIX" \
        -DSPIRV_SKIP_{TESTS,EXECUTABLES}=ON -DSPIRV_WERROR=OFF
}

# Only the readers of glTF and OBJ. Its own build would insist on libraries that these do not use.
cross_assimp() {
    need_packages libutfcpp-dev
    cp -r /usr/include/{assimp,utf8*} .
    cp -r assimp "$WINDOWS_PREFIX/include"
    sed 's/@GIT_COMMIT_HASH@\|@ASSIMP_[A-Z_]*@/0/' source/revision.h.in >revision.h
    local without
    mapfile -t without < <(grep -o 'ASSIMP_BUILD_NO_\w*_IMPORTER' source/code/Common/ImporterRegistry.cpp |
        grep -v '_\(OBJ\|GLTF[12]*\)_' | sort -u)
    printf '%s\n' source/code/{Common,CApi,Material,PostProcessing,AssetLib/{Obj,glTF,glTF2}}/*.cpp |
        grep -v 'Export\|Compression\|ZipArchive' |
        make_archive assimp $MINGW-g++-posix -std=gnu++17 -Wa,-mbig-obj -I. -Isource{,/code,/contrib/rapidjson/include} \
            "${without[@]/#/-D}" -DASSIMP_BUILD_NO_EXPORT -DRAPIDJSON_HAS_STDSTRING=1
}

cross_cmocka() {
    with_cmake cmocka-static -DWITH_STATIC_LIB=ON -DWITH_EXAMPLES=OFF
    cp source/include/cmocka.h "$WINDOWS_PREFIX/include"
}

# cross_compile PACKAGE VERSION: one source package. In a shell of its own, since a subshell does
# not stop at an error while any caller is testing its status.
cross_compile() {
    root=$PWD bash -euo pipefail -c 'source tools/lib/common.sh
        source tools/lib/windows_libraries.sh
        cd "$WINDOWS_HOME/work"
        fetch_source "$1" "$2"
        "cross_$1"' "$0" "$@"
}

windows_libraries_unlocked() {
    need_packages g++-mingw-w64-x86-64-posix clang cmake ninja-build python3 dpkg-dev libvulkan-dev \
        "${BUILD_PACKAGES[@]}" "$@"
    local package version
    mkdir -p "$WINDOWS_PREFIX"/{include,lib,built}
    # shellcheck disable=SC2068 # some are patterns
    (cd /usr/include && cp -rp ${PORTABLE_HEADERS[@]} "$WINDOWS_PREFIX/include")
    # Debian's luaconf.h includes this, only to name a folder of Debian's.
    echo '#define DEB_HOST_MULTIARCH ""' >"$WINDOWS_PREFIX/include/lua5.4-deb-multiarch.h"
    for package; do
        read -r package version < <(dpkg-query -W -f '${source:Package} ${source:Version}\n' "$package")
        changed "$WINDOWS_PREFIX/built/$package" "$version" || continue
        say "building $package $version for Windows"
        rm -rf "$WINDOWS_HOME/work" && mkdir "$WINDOWS_HOME/work"
        cross_compile "$package" "$version" &>"$WINDOWS_HOME/$package.log" </dev/null ||
            die "could not build $package:"$'\n'"$(tail -n 30 "$WINDOWS_HOME/$package.log")"
        echo "$version" >"$WINDOWS_PREFIX/built/$package"
        rm -f build/mingw/release/*.{exe,dll} # make does not know that they are made from it
    done
    rm -rf "$WINDOWS_HOME/work"
}

# windows_libraries PACKAGE...: builds the sources of these packages, in the versions that are
# installed here, since others would emit other bytes.
windows_libraries() { locked windows-libraries windows_libraries_unlocked "$@"; }
