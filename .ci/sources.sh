# shellcheck shell=bash
# Debian's packages, unpacked under build/ for the checks that cannot use the installed ones. The
# system's own packages and package lists are left alone.

# apt-get, with its lists and downloads in the folder that is the first argument.
private_apt() {
    local state=$PWD/$1
    mkdir -p "$state"/{lists,archives}/partial
    touch "$state/status"
    (cd "$state" && apt-get -qq -o "Dir::State=$state" -o "Dir::State::status=$state/status" \
        -o "Dir::Cache=$state" -o Debug::NoLocking=true "${@:2}")
}

# Unpacks the ARM libraries into build/arm-root.
unpack_arm_libraries() {
    local apt=(private_apt build/arm-packages -o APT::Architecture=arm64 -o APT::Architectures=arm64)
    local package
    "${apt[@]}" update || true
    "${apt[@]}" install --download-only --no-install-recommends \
        libglm-dev libhwy-dev libtbb-dev catch2
    for package in build/arm-packages/archives/*{glm,hwy,tbb,catch2}*.deb; do
        dpkg-deb --extract "$package" build/arm-root
    done
}

# Unpacks the upstream part of each source package into build/sources/PACKAGE. They are Debian 13's,
# whose versions are at or near those that Orrery downloads.
unpack_sources() {
    local state=build/source-packages package
    local apt=(private_apt "$state" -o "Dir::Etc::sourcelist=$PWD/$state/sources.list"
        -o Dir::Etc::sourceparts=-)
    if [[ ! -f $state/sources.list ]]; then
        mkdir -p "$state"
        # shellcheck disable=SC2016  # These are apt's fields.
        apt-get indextargets --format 'deb-src $(REPO_URI) trixie main' \
            'Created-By: Packages' 'Label: Debian' | sort -u >"$state/sources.list"
    fi
    for package; do
        [[ ! -d build/sources/$package ]] || continue
        compgen -G "$state/lists/*Sources*" >/dev/null || "${apt[@]}" update
        "${apt[@]}" source --download-only --tar-only "$package"
        mkdir -p "build/sources/$package.new"
        tar -xf "$state/$package"_*.orig.tar.?z -C "build/sources/$package.new" --strip-components=1
        mv "build/sources/$package"{.new,}
    done
}

# Copies installed header-only packages into build/foreign-root, away from the host's other headers.
copy_header_packages() {
    mkdir -p build/foreign-root
    dpkg-query --listfiles "$@" | grep -E '\.(hpp|cmake|a)$' |
        xargs cp --parents --update --target-directory=build/foreign-root
}

# Installs conda-forge's packages into build/NAME-environment, and puts its programs on the PATH.
use_conda_forge() {
    if ! command -v micromamba >/dev/null; then
        echo "run: that needs micromamba on the PATH, to install ${*:2}" >&2
        exit 1
    fi
    export CONDA_PREFIX=$PWD/build/$1-environment
    [[ -d $CONDA_PREFIX ]] ||
        micromamba create --yes --quiet --prefix "$CONDA_PREFIX" --channel conda-forge "${@:2}"
    export PATH=$CONDA_PREFIX/bin:$PATH
}

# Runs a command of CMake's with the options that put Debian's sources in place of the downloads.
offline() {
    unpack_sources glm highway onetbb simdjson meshoptimizer
    "$@" -C .ci/offline.cmake
}
