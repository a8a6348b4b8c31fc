# shellcheck shell=bash
# Builds luafx for Windows, and runs programs under wine. Source common.sh first.
: "${root:?}"
source "$root/tools/lib/windows_libraries.sh"

build_for_windows_unlocked() {
    build_windows_libraries
    mkdir -p build/mingw
    $MINGW-windres -O coff -o build/mingw/manifest.o <<<'1 24 "tools/windows/luafx.manifest"'
    [[ build/mingw/release/luafx.exe -nt tools/windows/luafx.manifest ]] || rm -f build/mingw/release/*.exe
    LUAFX_MINGW_PREFIX=$WINDOWS_PREFIX generate_makefiles build/mingw
    MAKEFLAGS='' make -C build/mingw/make -j"$(nproc)" config=release "CC=$MINGW-gcc-posix" \
        "CXX=$MINGW-g++-posix" "AR=$MINGW-ar" </dev/null >/dev/null || die "the build for Windows failed"
}

# build_for_windows: brings build/mingw/release/ up to date.
build_for_windows() {
    build release luafx # which embeds the Lua files
    locked windows build_for_windows_unlocked
}
