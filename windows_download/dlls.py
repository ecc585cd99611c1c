"""Following what each program and DLL imports, to drop the DLLs that none needs and to miss none."""

from collections.abc import Callable
from pathlib import Path

from tabletop_ar.problems import Problem
from windows_download.layout import Download

# What the libraries import from Windows 10 itself. Check a new name against Microsoft's documentation.
_WINDOWS = """
    advapi32 authz avicap32 bcrypt bcryptprimitives comdlg32 crypt32 d3d9 d3d11 d3d12 dwmapi dwrite dxgi gdi32
    icuuc imm32 iphlpapi kernel32 mf mfplat mfreadwrite mpr mscms msvcrt ncrypt netapi32 ntdll ole32 oleaut32
    propsys psapi rpcrt4 secur32 setupapi shell32 shlwapi uiautomationcore user32 userenv uxtheme version
    winmm ws2_32 wtsapi32
"""


def imports_of(file: Path) -> set[str]:
    """The names of the DLLs that a Windows program or DLL imports, in lower case."""
    import pefile

    with pefile.PE(str(file), fast_load=True) as image:
        kinds = ("IMPORT", "DELAY_IMPORT")
        tables = [pefile.DIRECTORY_ENTRY[f"IMAGE_DIRECTORY_ENTRY_{kind}"] for kind in kinds]
        image.parse_data_directories(tables, import_dllnames_only=True)
        entries = [entry for kind in kinds for entry in getattr(image, f"DIRECTORY_ENTRY_{kind}", ())]
        return {entry.dll.decode().lower() for entry in entries}


def keep_needed_dlls(download: Download, imports: Callable[[Path], set[str]] = imports_of) -> None:
    """Remove Python's and Qt's unneeded DLLs. Raises `Problem` if a needed DLL is nowhere to be found."""
    files = {file for suffix in ("exe", "pyd", "dll") for file in download.folder.rglob(f"*.{suffix}")}
    # Any other DLL may be loaded by name, as a plugin or through ctypes.
    spare = {*download.python.glob("*.dll"), *download.libraries.glob("PyQt6/Qt6/bin/*.dll")}
    present = {file.name.lower() for file in files}
    waiting = sorted(files - spare)
    while waiting:
        names = imports(file := waiting.pop())
        if missing := sorted(name for name in names - present if not _in_windows(name)):
            raise Problem(
                f"{file.name} needs {', '.join(missing)}, which is not in the download. "
                "Stop trimming it, or list it in windows_download/dlls.py if it is part of Windows."
            )
        needed = {dll for dll in spare if dll.name.lower() in names}
        spare -= needed
        waiting += needed
    for dll in spare:
        dll.unlink()


def _in_windows(name: str) -> bool:
    return name.startswith("api-ms-win-") or name.removesuffix(".dll") in _WINDOWS.split()
