#!/usr/bin/env bash
# Gives a Wine 10 prefix the three parts of Windows that it lacks, so that the download runs there unchanged.
#   prepare_wine.sh PREFIX UNZIPPED_DOWNLOAD        (after `wineboot -i`; needs micromamba and binutils)
# Then run Wine with WINEDLLOVERRIDES=ucrtbase,mscms=n,b.
set -euo pipefail
system="$1/drive_c/windows/system32"
qt="$2/python/Lib/site-packages/PyQt6/Qt6"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
micromamba create -q -y -p "$scratch/conda" --platform win-64 --override-channels -c conda-forge ucrt icu

# Microsoft's C runtime: Wine's lacks crealf, which NumPy calls.
cp --remove-destination "$scratch/conda/ucrtbase.dll" "$system"

# Makes the DLL $1, which passes each function that the file $2 imports from it on to the function $3.
# In $3, & stands for the function's own name.
forward() {
  {
    printf 'LIBRARY %s\nEXPORTS\n' "$1"
    objdump -p "$2" | sed -n "/DLL Name: $1/,/^$/p" | awk 'NR > 2 && NF { print $NF }' | sed "s/.*/& = $3/"
  } >"$scratch/exports.def"
  ld -m i386pep --shared -e 0 "$scratch/exports.def" -o "$system/$1"
}

# Windows has ICU. ICU's own build serves, but its names end in its version.
cp "$scratch"/conda/Library/bin/icu{uc,dt}[0-9]*.dll "$system"
version=$(basename "$scratch"/conda/Library/bin/icuuc[0-9]*.dll | tr -dc 0-9)
forward icuuc.dll "$qt/bin/Qt6Core.dll" "icuuc$version.&_$version"

# Wine aborts when Qt asks for the screen's colour profile. Here every such call returns 0, for none.
forward mscms.dll "$qt/plugins/platforms/qwindows.dll" kernel32.IsDebuggerPresent
