#!/usr/bin/env bash
# The C sample, linked both ways, and the Python sample.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

tours "$build/bin/sample-c-static"
tours "$build/bin/sample-c-shared"
tours python3 -B "$root/samples/python/tour.py" "$build/lib/libovenbird.so"
