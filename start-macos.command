#!/bin/sh
# Double-click this to start tabletop-ar from a clone. The first start installs its libraries.

fail() {
  printf '%s\n\nPress Return to close. ' "$1"
  read -r _
  exit 1
}

cd "$(dirname "$0")" && [ -f tabletop_ar/start.py ] ||
  fail "This file must stay in the project's folder. To start it from elsewhere, make an alias."

# Not plain python3: Apple's is too old, and may only offer to install the developer tools.
for version in 3.14 3.13 3.12 3.11; do
  if "python$version" -V >/dev/null 2>&1; then
    "python$version" -m tabletop_ar.start "$@" || fail "tabletop-ar stopped; the reason is above."
    exit 0
  fi
done
fail "tabletop-ar needs Python 3.11 to 3.14, and none was found.
Install Python 3.14 from python.org, then double-click this file again."
