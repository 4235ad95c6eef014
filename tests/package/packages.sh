#!/usr/bin/env bash
# Unpacks what CPack made, and runs it.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

dpkg-deb --extract "$build"/packages/ovenbird_*.deb "$work/deb"
programs_run "$work/deb/usr"
tours python3 -B "$work/deb/usr/share/ovenbird/samples/python/tour.py" "$(find "$work/deb" -name libovenbird.so)"
size=$(stat -L -c %s "$(find "$work/deb" -name libovenbird.so)")
((size < 600 * 1024)) || fail "the stripped shared runtime has $size bytes, and may have under 600 KiB"
# The second brings the default head response.
for package in libassimp libmysofa; do
    dpkg-deb --field "$build"/packages/ovenbird_*.deb Depends | grep -q "$package" || fail "the .deb does not depend on $package"
done

mkdir "$work/tar"
tar -C "$work/tar" --strip-components=1 -xf "$build"/packages/ovenbird-*.tar.gz
programs_run "$work/tar"
echo "The .deb and the tarball work."
