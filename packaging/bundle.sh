#!/usr/bin/env bash
# Sets up whatever is missing, then builds the double-click bundle and its archive in dist/.
set -euo pipefail
# shellcheck source=packaging/environment.sh
. "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

# Debian keeps the shared Python library, which a bundle needs, out of its python3 package.
install_system_packages "$window_packages" binutils libpython3-dev
make_environment bundle
exec "$python" "$root/packaging/build_bundle.py" "$@"
