#!/usr/bin/env bash
# Double-click this in macOS's Finder to start from a checkout.
exec "$(dirname "$0")/run.sh" "$@"
