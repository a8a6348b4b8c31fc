# shellcheck shell=bash
# What an installation holds, for tools/install and tools/package. They source common.sh first.
# No file in it names the prefix, so it can be moved.
: "${root:?}"

build_everything() {
    build release luafx luafx_module luafx_runtime luafx_runtime_shared luafx_viewer luafx_mesh
}

luafx_version() {
    local line
    line=$("$root/build/release/luafx" --version) && echo "${line#luafx }"
}

# write_file FILE: saves standard input.
write_file() { install -D -m 644 /dev/stdin "$1"; }

# copy_folder FROM TO: leaves out what building the folder's effects has put there.
copy_folder() {
    mkdir -p "$2"
    tar -C "$1" -c --exclude=./out --exclude=./.luafx-cache . |
        tar -C "$2" -x --no-same-owner --no-same-permissions
}

stamp_version() { sed "s/@VERSION@/$(luafx_version)/" "$1"; }

# lay_out_portable FOLDER: the files that every system gets. Call it from the root.
lay_out_portable() {
    local to=$1 share=$1/share/luafx
    install -D -m 644 -t "$to/include/luafx" core/runtime/luafx*.h core/backends/luafx*.h
    copy_folder core/runtime "$share/runtime"
    copy_folder core/backends "$share/backends"

    copy_folder effects "$share/effects"
    copy_folder platforms "$share/platforms"
    copy_folder docs "$to/share/doc/luafx/docs"

    install -D -m 644 -t "$to/lib/cmake/luafx" tools/glue/luafxConfig.cmake
    stamp_version tools/glue/luafxConfigVersion.cmake.in |
        write_file "$to/lib/cmake/luafx/luafxConfigVersion.cmake"
    install -m 644 -t "$share" tools/glue/premake.lua

    build/release/luafx run tools/lib/write_annotations.lua "$share/annotations"
}

# lay_out FOLDER: fills an empty folder as a prefix.
lay_out() (
    local to=$1 built=build/release
    cd "$root" || exit
    umask 022
    lay_out_portable "$to"

    install -D -s -t "$to/bin" $built/luafx $built/luafx-viewer $built/luafx-mesh
    install -D -s -m 644 -t "$to/lib/lua/5.4" $built/luafx.so
    install -D -m 644 tools/glue/loader.lua "$to/share/lua/5.4/luafx.lua"

    install -D -m 644 -t "$to/lib" $built/libluafx_runtime.a
    strip --strip-debug --enable-deterministic-archives "$to/lib/libluafx_runtime.a"
    install -D -s -m 644 -t "$to/lib" $built/libluafx.so

    stamp_version tools/glue/luafx.pc.in | write_file "$to/lib/pkgconfig/luafx.pc"
    install -t "$to/share/luafx" tools/glue/slurm-build

    $built/luafx --completion bash | write_file "$to/share/bash-completion/completions/luafx"
    $built/luafx --completion zsh | write_file "$to/share/zsh/site-functions/_luafx"
    $built/luafx --completion fish | write_file "$to/share/fish/vendor_completions.d/luafx.fish"
    chmod -R u+w,go-w,a+rX "$to"
)

# lay_out_for_windows FOLDER: the same, after build_for_windows. Games compile the runtime, with the
# lz4 that is put beside it, since no one archive suits both MSVC and MinGW.
lay_out_for_windows() (
    local to=$1 built=build/mingw/release
    cd "$root" || exit
    umask 022
    lay_out_portable "$to"
    install -D -s --strip-program="$MINGW-strip" -t "$to/bin" $built/luafx{.exe,.dll,-mesh.exe}
    install -m 644 -t "$to/lib" $built/libluafx.dll.a
    install -m 644 -t "$to/share/luafx" tools/glue/luafx.targets
    copy_folder "$WINDOWS_PREFIX/lz4" "$to/share/luafx/lz4"
    chmod -R u+w,go-w,a+rX "$to"
)
