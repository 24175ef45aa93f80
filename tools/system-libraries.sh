#!/bin/sh
# On Debian and Ubuntu, install whichever of Qt's system libraries are missing.
set -eu
python=${1:-python3}

if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "Digit Lab needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.13" >&2
    exit 1
fi
command -v apt-get >/dev/null 2>&1 || exit 0

installed() {
    dpkg-query -W -f='${Status}' "$1" 2>/dev/null | grep -q 'ok installed'
}

missing=""
for package in libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 fonts-dejavu-core \
    libxkbcommon0 libxkbcommon-x11-0 libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 \
    libxcb-image0 libxcb-randr0 libxcb-render0 libxcb-render-util0 libxcb-shape0 libxcb-shm0 \
    libxcb-sync1 libxcb-util1 libxcb-xfixes0 libxcb-xkb1; do
    # Newer releases add t64 to some names.
    installed "$package" || installed "${package}t64" || missing="$missing $package"
done
if ! "$python" -c 'import ensurepip' 2>/dev/null; then
    missing="$missing $("$python" -c 'import sys; print("python3.%d-venv" % sys.version_info[1])')"
fi
# h5py has no wheels for Python 3.15 yet, so there it is built from source.
if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 15))'; then
    for package in libhdf5-dev pkg-config gcc; do
        installed "$package" || missing="$missing $package"
    done
fi
[ -n "$missing" ] || exit 0

echo "Installing system libraries:$missing"
as_root=""
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
