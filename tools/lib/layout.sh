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

# lay_out FOLDER: fills an empty folder as a prefix.
lay_out() (
    local to=$1 built=build/release stamp
    local share=$to/share/luafx
    cd "$root" || exit
    umask 022
    stamp="s/@VERSION@/$(luafx_version)/"

    install -D -s -t "$to/bin" $built/luafx $built/luafx-viewer $built/luafx-mesh
    install -D -s -m 644 -t "$to/lib/lua/5.4" $built/luafx.so
    install -D -m 644 tools/glue/loader.lua "$to/share/lua/5.4/luafx.lua"

    install -D -m 644 -t "$to/lib" $built/libluafx_runtime.a
    strip --strip-debug --enable-deterministic-archives "$to/lib/libluafx_runtime.a"
    install -D -s -m 644 -t "$to/lib" $built/libluafx.so
    install -D -m 644 -t "$to/include/luafx" core/runtime/luafx*.h core/backends/luafx*.h
    copy_folder core/runtime "$share/runtime"
    copy_folder core/backends "$share/backends"

    copy_folder effects "$share/effects"
    copy_folder platforms "$share/platforms"
    copy_folder docs "$to/share/doc/luafx/docs"

    install -D -m 644 -t "$to/lib/cmake/luafx" tools/glue/luafxConfig.cmake
    sed "$stamp" tools/glue/luafxConfigVersion.cmake.in |
        write_file "$to/lib/cmake/luafx/luafxConfigVersion.cmake"
    sed "$stamp" tools/glue/luafx.pc.in | write_file "$to/lib/pkgconfig/luafx.pc"
    install -m 644 -t "$share" tools/glue/premake.lua tools/glue/luafx.targets
    install -t "$share" tools/glue/slurm-build

    $built/luafx run tools/lib/write_annotations.lua "$share/annotations"
    $built/luafx --completion bash | write_file "$to/share/bash-completion/completions/luafx"
    $built/luafx --completion zsh | write_file "$to/share/zsh/site-functions/_luafx"
    $built/luafx --completion fish | write_file "$to/share/fish/vendor_completions.d/luafx.fish"
    chmod -R u+w,go-w,a+rX "$to"
)
