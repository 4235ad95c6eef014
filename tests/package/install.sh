#!/usr/bin/env bash
# Installs, moves the result, and uses it through pkg-config, find_package and ovenbird_bake.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

prefix=$work/moved
quietly cmake --install "$build" --prefix "$work/installed"
mv "$work/installed" "$prefix"
! grep -rF "$root/" "$prefix"/lib*/{cmake,pkgconfig} || fail "an installed file names the checkout"
programs_run "$prefix"

# The flags are meant to be split into words.
# shellcheck disable=SC2046
{
    PKG_CONFIG_PATH=$(dirname "$prefix"/lib*/pkgconfig/ovenbird.pc)
    export PKG_CONFIG_PATH
    quietly cc -std=c99 -c "$prefix/share/ovenbird/samples/c/tour.c" -o "$work/tour.o" $(pkg-config --cflags ovenbird)
    quietly cc "$work/tour.o" -o "$work/shared" $(pkg-config --libs ovenbird)
    quietly cc "$work/tour.o" -o "$work/static" -static $(pkg-config --static --libs ovenbird)
    quietly c++ "$work/tour.o" -o "$work/parts" $(pkg-config --libs ovenbird-cpp)
}
tours env "LD_LIBRARY_PATH=$(pkg-config --variable=libdir ovenbird)" "$work/shared"
tours "$work/static"
tours "$work/parts"

# Builds, and expects exactly these assets to be baked.
bakes() {
    quietly cmake --build "$game/build" --target assets
    local baked
    baked=$(sed -n 's/.*Baking //p' "$work/output" | sort | xargs)
    [[ $baked == "$*" ]] || fail "$generator baked '$baked', not '$*'"
}

for generator in Ninja "Unix Makefiles"; do
    game="$work/a game for $generator"
    mkdir -p "$game/levels"
    cp "$root/tests/package/game/CMakeLists.txt" "$root/samples/c/tour.c" "$root/samples/quests/door.quest.json" "$game"
    cp "$root"/tests/runtime/nav/fixtures/v1.{level.json,obj} "$game/levels"
    quietly cmake -S "$game" -B "$game/build" -G "$generator" "-DCMAKE_PREFIX_PATH=$prefix"
    bakes door.obquest levels/v1.obnav
    bakes
    # Only the depfile names the mesh.
    echo "# changed" >>"$game/levels/v1.obj"
    bakes levels/v1.obnav
    mv "$game/levels/v1.obj" "$game/levels/yard.obj"
    sed -i s/v1.obj/yard.obj/ "$game/levels/v1.level.json"
    bakes levels/v1.obnav
    echo "# changed" >>"$game/levels/yard.obj"
    bakes levels/v1.obnav
    quietly "$work/static" "$game/build/baked/door.obquest" "$game/build/baked/levels/v1.obnav"
done
quietly cmake --build "$game/build"
for form in runtime static shared; do tours "$game/build/tour-$form"; done
