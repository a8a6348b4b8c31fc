# shellcheck shell=bash
# What the scripts in tools/ share: installing packages, and building. They source it after
# setting $root to the repository. Everything here prints to standard error only.
: "${root:?}"

BUILD_PACKAGES=(
    gcc g++ libc6-dev binutils make pkgconf util-linux
    lua5.4 liblua5.4-dev lua-argparse lua-dkjson
    glslang-dev spirv-tools spirv-headers libspirv-cross-c-shared-dev
    liblz4-dev libuv1-dev libxxhash-dev libmimalloc-dev
)
VIEWER_PACKAGES=(
    libepoxy-dev libstb-dev libvulkan-dev
    libegl1 libegl-mesa0 libgl1 libgles2 libopengl0 libgl1-mesa-dri mesa-vulkan-drivers
)

say() { echo "${0##*/}: $*" >&2; }

die() {
    say "$@"
    exit 1
}

have() { command -v "$1" >/dev/null; }

# usage STATUS: prints the comment that opens the running script, and exits.
usage() {
    sed -n '1d; /^#/!q; s/^# \?//p' "${BASH_SOURCE[-1]}" >&$(($1 ? 2 : 1))
    exit "$1"
}

# missing_packages PACKAGE...: prints those that dpkg has not installed.
missing_packages() {
    local installed package
    installed=$(dpkg-query -W -f '${db:Status-Status}=${Package} ' "$@" 2>/dev/null) || true
    for package; do
        [[ " $installed" == *" installed=$package "* ]] || echo "$package"
    done
}

# apt_get ARG...: runs apt-get as root, leaving our standard input and output alone.
apt_get() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
    if ((EUID != 0)); then
        have sudo || die "there is no sudo here; as root, run: apt-get $*"
        say "running: sudo apt-get $*"
        command=(sudo "${command[@]}")
    fi
    "${command[@]}" "$@" </dev/null >&2
}

# need_packages PACKAGE...: installs the Debian packages that are missing. Another system cannot
# be asked by these names, so there it lists them and carries on.
need_packages() {
    if ! have apt-get || ! have dpkg-query; then
        say "this is not Debian; install your system's equivalents of: $*"
        return
    fi
    local missing
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]}"
    local install=(install -y --no-install-recommends "${missing[@]}")
    # The package lists may be absent, or name files that the mirror no longer has.
    if apt-get -s "${install[@]}" &>/dev/null && apt_get "${install[@]}"; then return; fi
    apt_get update || true
    apt_get "${install[@]}" || die "could not install: ${missing[*]}"
}

# need_program PROGRAM PACKAGE: for a program that people often install by other means.
need_program() { have "$1" || need_packages "$2"; }

# need_npm PACKAGE@VERSION...: installs them once under build/, and prints their node_modules.
need_npm() {
    local folder
    folder=$root/build/npm/$(cksum <<<"$*" | cut -d ' ' -f 1)
    if [[ ! -e $folder/installed ]]; then
        need_program npm npm
        locked npm npm install --loglevel=error --no-audit --no-fund --prefix "$folder" "$@" \
            </dev/null >&2 || die "npm could not install: $*"
        touch "$folder/installed"
    fi
    echo "$folder/node_modules"
}

# locked NAME COMMAND...: runs the command in a subshell at the root, one process at a time.
locked() (
    cd "$root" && mkdir -p build && exec 9>"build/$1.lock" || exit
    need_program flock util-linux
    flock 9 || exit
    "${@:2}" 9>&-
)

# is_fresh CONFIG: whether no input has changed since that executable's build began.
# A folder's time tells of added and removed files.
is_fresh() (
    cd "$root" || exit
    [[ -e build/$1/fresh && -x build/$1/luafx ]] || exit
    [[ $(<"build/$1/fresh") == "${LUAFX_GLSLANG_PREFIX:-}" ]] || exit
    [[ -z $(find premake5.lua core lua platforms tools/lib -cnewer "build/$1/fresh" -print -quit \
        2>/dev/null) ]]
)

# changed FILE TEXT: whether the file holds anything but that text.
changed() { [[ ! -e $1 || $(<"$1") != "$2" ]]; }

# generate_makefiles FOLDER: writes FOLDER/make, where premake5.lua puts them.
generate_makefiles() {
    local build=$1 premake=(premake4 --file=tools/lib/premake4.lua gmake) description sources
    have premake5 && premake=(premake5 gmake2)
    description=$(echo "${premake[*]} ${LUAFX_GLSLANG_PREFIX:-}${LUAFX_MINGW_PREFIX:-}" && cksum premake5.lua tools/lib/premake4.lua)
    sources=$(find core spec/c tools/viewer tools/mesh -name '*.c' -o -name '*.cpp' 2>/dev/null | sort) || true
    if changed "$build/make/description" "$description"; then
        rm -rf "$build/obj" "$build/make" # make does not notice new options
    fi
    changed "$build/make/sources" "$sources" || return 0
    rm -f "$build"/*/libluafx_*.a # ar would keep the objects of removed files
    "${premake[@]}" >"$build/premake.log" || die "premake failed: $(<"$build/premake.log")"
    echo "$description" >"$build/make/description"
    echo "$sources" >"$build/make/sources"
}

build_unlocked() {
    local config=$1
    # Another process may have done the work while this one waited for the lock.
    if [[ ${*:2} == luafx ]] && is_fresh "$config"; then return; fi
    local packages=("${BUILD_PACKAGES[@]}")
    have premake5 || packages+=(premake4)
    [[ " ${*:2} " != *" luafx_viewer "* ]] || packages+=("${VIEWER_PACKAGES[@]}")
    [[ " ${*:2} " != *" luafx_mesh "* ]] || packages+=(libassimp-dev)
    need_packages "${packages[@]}"
    [[ -x build/$config/luafx ]] || say "building the $config configuration"
    mkdir -p "build/$config" build/generated
    rm -f "build/$config/fresh"
    echo "${LUAFX_GLSLANG_PREFIX:-}" >"build/$config/started"
    lua5.4 tools/lib/embed.lua build/generated/embedded.c || exit
    lua5.4 tools/lib/embed.lua build/generated/viewer.c tools/viewer/lua lua/luafx/preview/guess ||
        exit
    generate_makefiles build
    # The compilers write to standard error; standard output has only the names of the steps.
    MAKEFLAGS='' make -C build/make -j"$(nproc)" config="$config" "${@:2}" </dev/null >/dev/null ||
        die "the $config build failed"
    mv "build/$config/started" "build/$config/fresh"
}

# build CONFIG PROJECT...: brings projects up to date in build/CONFIG/; luafx must be among them.
build() {
    if [[ ${*:2} == luafx ]] && is_fresh "$1"; then return; fi
    locked make build_unlocked "$@"
}

# download_debian PACKAGE: puts its .deb in the current folder.
download_debian() {
    have apt-get || die "these shaders come from Debian's $1, by apt-get"
    if ! apt-get -qq download "$1" 2>/dev/null; then
        apt_get update || true
        apt-get -qq download "$1"
    fi
}
