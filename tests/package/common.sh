# shellcheck shell=bash
# What the scripts here share. Each takes the folder of a finished build.
set -euo pipefail

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

fail() {
    echo "$0: $*" >&2
    exit 1
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$work/output" 2>&1 || fail "this failed: $*"$'\n'"$(tail -50 "$work/output")"
}

# Runs a command on a stored asset of each kind, and expects what tour.txt has.
tours() {
    local assets=(
        behaviour/fixtures/v1.obbehaviour
        nav/fixtures/v1.obnav
        quest/fixtures/v1.obquest
        race/fixtures/v1.obrace
        rules/fixtures/guard.obrules
        shots/fixtures/version1.obshots
        sound/version1.obsound
    )
    (cd "$root/tests/runtime" && "$@" "${assets[@]}") | diff --strip-trailing-cr "$root/tests/package/tour.txt" - ||
        fail "the tour went wrong: $*"
}

# The programs under a prefix run there, and find their own samples.
programs_run() {
    local samples=$1/share/ovenbird/samples
    quietly "$1/bin/ovenbird" build "$samples" -o "$work/baked" --cache "$work/cache" --only 'quests/door*'
    quietly "$1/bin/ovenbird" info "$work/baked/quests/door.obquest"
    [[ -e $build/bin/ovenbird-editor ]] || return 0
    QT_QPA_PLATFORM=offscreen quietly "$1/bin/ovenbird-editor" --help
    grep -qF "$samples/ovenbird.json" "$work/output" || fail "the editor does not find $samples"
}
