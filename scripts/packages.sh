# shellcheck shell=bash
# Shared by the other scripts: the system packages that they need, by their Debian names.

# A linker, and drivers that draw with or without a GPU.
# shellcheck disable=SC2034
DRAWING=(gcc libc6-dev libvulkan1 mesa-vulkan-drivers libegl1 libgl1-mesa-dri)
# shellcheck disable=SC2034
WINDOW=(libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)

# Installs whichever of the named packages are missing on Debian and its relatives. On another
# Linux it only names them. Windows and macOS come with their own drivers.
need_packages() {
    [[ $(uname -s) == Linux ]] || return 0
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This needs your distribution's equivalents of these Debian packages: $*" >&2
        return 0
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query --show --showformat '${Status}\n' "$package" 2>/dev/null |
            grep -q 'ok installed' || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing system packages: ${missing[*]}" >&2
    "${as_root[@]}" apt-get -qq update
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq --yes --no-install-recommends install "${missing[@]}" >/dev/null
}

# Mesa looks for a Wayland socket in this folder, and prints an error if none is named.
if [[ $(uname -s) == Linux ]]; then
    export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}
fi
