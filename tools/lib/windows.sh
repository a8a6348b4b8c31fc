# shellcheck shell=bash
# Builds luafx for Windows, and sets up wine. Source common.sh first.
: "${root:?}"
source "$root/tools/lib/windows_libraries.sh"

WINDOWS_LIBRARIES=(
    liblz4-dev liblua5.4-dev libuv1-dev libmimalloc-dev
    libspirv-cross-c-shared-dev glslang-dev spirv-tools libassimp-dev
)

build_for_windows_unlocked() {
    local manifest=tools/windows/luafx.manifest
    mkdir -p build/mingw
    [[ build/mingw/release/luafx.exe -nt $manifest ]] || rm -f build/mingw/release/*.exe
    $MINGW-windres --preprocessor=cat -O coff -o build/mingw/manifest.o <<<"1 24 \"$manifest\""
    LUAFX_MINGW_PREFIX=$WINDOWS_PREFIX generate_makefiles build/mingw
    MAKEFLAGS='' make -C build/mingw/make -j"$(nproc)" config=release "CC=$MINGW-gcc-posix" \
        "CXX=$MINGW-g++-posix" "AR=$MINGW-ar" </dev/null >/dev/null || die "the build for Windows failed"
}

# build_for_windows: brings build/mingw/release/ up to date.
build_for_windows() {
    build release luafx # which embeds the Lua files
    windows_libraries "${WINDOWS_LIBRARIES[@]}"
    locked windows build_for_windows_unlocked
}

prepare_wine() {
    need_packages wine wine64
    [[ -e $WINEPREFIX/system.reg ]] || { wineboot --init && wineserver --wait; } &>/dev/null
}

# use_wine: sets up a wine of our own, in which `wine` then runs. Its services start now, or else the
# first program would lend them its pipes. They end a minute after the last program does.
use_wine() {
    # Nothing here needs .NET, a browser engine, a display or the desktop's menus.
    export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
    WINEPREFIX=$(readlink -f "$root")/build/wine
    export WINEPREFIX
    unset DISPLAY WAYLAND_DISPLAY
    # About once in 1,500 starts, Debian's wine finds its heap at an address that Windows reserves,
    # and ends without a word. Commands that start with this have no random addresses.
    UNRANDOMISED=(setarch -R)
    "${UNRANDOMISED[@]}" true 2>/dev/null || UNRANDOMISED=(env)
    locked wine prepare_wine </dev/null || die "wine could not be set up"
    (cd / && if wineserver --persistent=60; then wine cmd /c exit; fi) </dev/null &>/dev/null
}
