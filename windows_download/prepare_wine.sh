#!/usr/bin/env bash
# Gives a Wine 10 prefix the two parts of Windows that it lacks, so that the download runs there unchanged.
#   prepare_wine.sh PREFIX UNZIPPED_DOWNLOAD        (after `wineboot -i`; needs micromamba and binutils)
# Then run Wine with WINEDLLOVERRIDES=ucrtbase=n,b.
set -euo pipefail
system="$1/drive_c/windows/system32"
qt="$2/python/Lib/site-packages/PyQt6/Qt6/bin/Qt6Core.dll"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
micromamba create -q -y -p "$scratch/conda" --platform win-64 --override-channels -c conda-forge ucrt icu

# Microsoft's C runtime: Wine's lacks crealf, which NumPy calls.
cp --remove-destination "$scratch/conda/ucrtbase.dll" "$system"

# Qt imports Windows' icuuc.dll. This one passes each call on to ICU's own build, whose names end in its version.
cp "$scratch"/conda/Library/bin/icu{uc,dt}[0-9]*.dll "$system"
version=$(basename "$scratch"/conda/Library/bin/icuuc[0-9]*.dll | tr -dc 0-9)
{
  printf 'LIBRARY icuuc.dll\nEXPORTS\n'
  objdump -p "$qt" | grep -oiP '\bucnv_\w+' | sort -u | sed "s/.*/& = icuuc$version.&_$version/"
} >"$scratch/icuuc.def"
ld -m i386pep --shared -e 0 "$scratch/icuuc.def" -o "$system/icuuc.dll"
