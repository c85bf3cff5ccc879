# shellcheck shell=bash
# shellcheck disable=SC2034  # The lists are for the scripts that source this file.
# The Debian packages that each command needs, and `need`, which installs them.

# Where one of the libraries is too old, CMake downloads it.
library_packages=(ca-certificates g++ cmake ninja-build libglm-dev libhwy-dev libtbb-dev
    libsimdjson-dev libmeshoptimizer-dev libdraco-dev)
pose_packages=(libcli11-dev)
demo_packages=(libcli11-dev pkg-config libsdl2-dev libimgui-dev libstb-dev libgl-dev
    libegl1 libgl1-mesa-dri fonts-dejavu-core)
bench_packages=(libbenchmark-dev libcli11-dev nlohmann-json3-dev python3-matplotlib)
test_packages=("${library_packages[@]}" "${pose_packages[@]}" "${demo_packages[@]}"
    "${bench_packages[@]}" catch2 git python3 python3-numpy)
clang_packages=(clang libclang-rt-dev)
lint_packages=("${test_packages[@]}" "${clang_packages[@]}" clang-format clang-tidy shellcheck flake8 mypy)

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "run: that needs root, and there is no sudo. Install them as root, and try again." >&2
        exit 1
    fi
}

# Installs those of the given packages that are missing.
need() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "run: there is no apt-get, so install what Debian calls: $*" >&2
        return
    fi
    local package missing=()
    for package in $(printf '%s\n' "$@" | sort -u); do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "run: installing ${missing[*]}" >&2
    # A fresh machine has no package lists, and an old one's name files that are gone. One broken
    # source need not stop the installation.
    as_root apt-get update -qq >&2 || true
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}
