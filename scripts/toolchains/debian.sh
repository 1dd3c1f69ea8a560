# shellcheck shell=bash
# Downloads packages of Debian's newer suites on Debian 12, without changing the system's own lists.

# use_suites FOLDER SUITE...: `download` then takes packages from these. FOLDER is scratch space.
use_suites() {
    local state=$1 mirror suite
    shift
    mkdir -p "$state"/{lists/partial,cache/archives/partial}
    touch "$state/status"
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p)
    for suite; do
        echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
    done >"$state/sources.list"
    apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::Etc::SourceList="$state/sources.list"
        -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state/cache"
        -o Dir::State::status="$state/status")
    "${apt[@]}" update
}

use_system_suites() {
    apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update
}

# download FOLDER PACKAGE...
download() {
    mkdir -p "$1"
    (cd "$1" && shift && "${apt[@]}" download "$@")
}

# unpack FOLDER ROOT
unpack() {
    local deb
    for deb in "$1"/*.deb; do dpkg -x "$deb" "$2"; done
}

# install_missing PACKAGE...: Debian 12's own, system-wide.
install_missing() {
    if [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" != installed ]; then
        apt-get -qq update
        DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends "$@" >/dev/null
    fi
}

# wrap_clang DIR FOLDER FLAG...: gives the ROCm in DIR the clang in FOLDER, under AMD's names.
# ROCm's own clang finds the tree that it sits in. Debian's has to be told.
wrap_clang() {
    local dir=$1 folder=$2 name wanted
    shift 2
    mkdir -p "$dir/lib/llvm/bin"
    for name in clang clang++; do
        printf '#!/bin/sh\nexec %q --start-no-unused-arguments --rocm-path=%q -isystem %q %s --end-no-unused-arguments "$@"\n' \
            "$folder/$name" "$dir" "$dir/include" "$*" >"$dir/lib/llvm/bin/$name"
        chmod +x "$dir/lib/llvm/bin/$name"
        ln -s "$name" "$dir/lib/llvm/bin/amd$name"
        ln -s "../lib/llvm/bin/$name" "$dir/bin/amd$name"
    done
    ln -sfn lib/llvm "$dir/llvm"
    # Debian's hipcc looks for clang in a folder named after the LLVM version that it was built with.
    wanted=$(dirname "$(HIP_PLATFORM=amd ROCM_PATH=$dir "$dir/bin/hipconfig" --hipclangpath)")
    [ -e "$wanted" ] || ln -s llvm "$wanted"
}
