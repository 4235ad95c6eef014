#!/usr/bin/env bash
# FetchContent from a git URL, and add_subdirectory, build the runtime alone.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

# A repository of the files as they are now, whether or not they are committed.
mkdir "$work/ovenbird"
tar -C "$root" --exclude=./build --exclude=./.git -c . | tar -C "$work/ovenbird" -x
git -C "$work/ovenbird" init -q -b main
git -C "$work/ovenbird" add -A
git -C "$work/ovenbird" -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm test

export CMAKE_GENERATOR=Ninja CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$work
quietly cmake -S "$root/tests/package/embedded" -B "$work/game" "-DURL=file://$work/ovenbird"
quietly cmake --build "$work/game"
tours "$work/game/tour"

# The compiler would also find a header that happens to be installed here.
headers=$(ninja -C "$work/game" -t deps | grep -oE '^ +/usr/.*' | sort -u | xargs realpath | xargs dpkg -S | cut -d: -f1 | sort -u)
! grep -vE '^(libc6-dev|linux-libc-dev|libstdc\+\+-[0-9]+-dev|libgcc-[0-9]+-dev)$' <<<"$headers" ||
    fail "the runtime includes headers of the packages above"

# The same files in the same place, so that ccache has them.
mv "$work/game" "$work/fetched"
mkdir -p "$work/game/_deps"
mv "$work/fetched/_deps/ovenbird-src" "$work/game/_deps"
quietly cmake -S "$root/tests/package/embedded" -B "$work/game" "-DFOLDER=$work/game/_deps/ovenbird-src"
quietly cmake --build "$work/game" --target nav-path
echo "FetchContent and add_subdirectory work."
