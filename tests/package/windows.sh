#!/usr/bin/env bash
# Cross-compiles the runtime with MinGW, and runs the C sample under Wine, linked both ways.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

# Not optimised, which takes half the time.
quietly cmake -S "$root" -B "$build/windows" -G Ninja --toolchain "$root/cmake/mingw.cmake" -DCMAKE_BUILD_TYPE=None \
    -DOVENBIRD_WERROR=ON -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
CCACHE_BASEDIR=$root quietly cmake --build "$build/windows" --target sample-c-static sample-c-shared

# A Wine folder of its own, with no offer to download Mono and Gecko.
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
unset DISPLAY WAYLAND_DISPLAY
trap 'wineserver --kill || true; wineserver --wait; rm -rf "$work"' EXIT
quietly wine wineboot --init
tours wine "$build/windows/bin/sample-c-static.exe"
tours wine "$build/windows/bin/sample-c-shared.exe"
echo "The runtime works under Wine."
