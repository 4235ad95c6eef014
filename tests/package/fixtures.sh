#!/usr/bin/env bash
# Files that earlier releases made still open, and each format has one. Never make them again.
# Each kind's own tests check what they hold, and open its saved states.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

cd "$root/tests"
# A project, with an arena.
quietly "$build/bin/ovenbird" check formats/source/version-1

for schema in "$root"/formats/source/schemas/*.schema.json; do
    format=$(basename "$schema" .schema.json)
    case $format in
        arena | project | waive) continue ;;
        level) kind=nav ;;
        track) kind=race ;;
        *) kind=$format ;;
    esac
    mapfile -t sources < <(find runtime -name "*.$format.json")
    mapfile -t assets < <(find runtime -name "*.ob$kind")
    ((${#sources[@]} && ${#assets[@]})) || fail "tests/runtime lacks a stored source or asset of the kind $kind"
    quietly "$build/bin/ovenbird" check "${sources[@]}"
    for asset in "${assets[@]}"; do quietly "$build/bin/ovenbird" info "$asset"; done
done
