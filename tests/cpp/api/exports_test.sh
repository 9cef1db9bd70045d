#!/usr/bin/env bash
# Usage: exports_test.sh LIBRARY PROGRAM... Fails, naming them, if the library has exports that no test program imports.
set -euo pipefail
symbols() { nm --dynamic --format=just-symbols "$@" | sort -u; }

exported=$(symbols --defined-only "$1")
imported=$(symbols --undefined-only "${@:2}")
untested=$(comm -23 <(echo "$exported") <(echo "$imported"))
echo "$(wc -l <<<"$exported") exports; without a test: ${untested:-none}"
[[ -n $exported && -z $untested ]]
