"""From a fresh clone, with only Python: `python3 -m tabletop_ar.start demo`, or `test`, or any other command.

It installs what is missing into `.venv` and runs the command there. It must reach its version check on a
Python too old for the rest, so it uses the standard library and old syntax alone.
"""

from __future__ import annotations

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

SUPPORTED = ("3.14", "3.13", "3.12", "3.11")
CHECKOUT = Path(__file__).resolve().parent.parent
ENVIRONMENT = CHECKOUT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Words that run a maintainer's module in place of the program. Each names an extra in pyproject.toml.
TASKS = {"test": "pytest", "windows-download": "windows_download"}
_VERSION = "{}.{}".format(*sys.version_info)


def main(arguments: list[str]) -> int:
    """Set up the environment if need be, run the command in it, and return its exit status."""
    if _VERSION not in SUPPORTED:
        return subprocess.call([*_supported_python(), "-m", "tabletop_ar.start", *arguments])
    if not (CHECKOUT / "pyproject.toml").is_file():
        sys.exit("This sets up a clone of the project. An installed copy needs none: run `tabletop-ar`.")
    task = arguments[0] if arguments and arguments[0] in TASKS else ""
    _install_system_packages(testing=task == "test")
    _install_project(extra=task)
    if task:
        return subprocess.call([str(PYTHON), "-m", TASKS[task], *arguments[1:]], cwd=CHECKOUT)
    return subprocess.call([str(PYTHON), "-m", "tabletop_ar", *arguments])


def _supported_python() -> list[str]:
    for version in SUPPORTED:
        for command in (["python" + version], ["py", "-" + version]):
            # A launcher or a version manager's shim can exist without the Python behind it.
            if (
                shutil.which(command[0])
                and not subprocess.run([*command, "-V"], capture_output=True).returncode
            ):
                return command
    sys.exit(
        f"tabletop-ar needs Python 3.11 to 3.14, and this is {_VERSION}. "
        "Install Python 3.14 from python.org, beside this one, and run the same command again."
    )


def _install_system_packages(testing: bool) -> None:
    from tabletop_ar.system_libraries import instruction, missing_fonts, missing_packages

    packages = missing_packages() + missing_fonts()
    if sys.platform == "linux" and not PYTHON.exists() and not importlib.util.find_spec("ensurepip"):
        packages.append(f"python{_VERSION}-venv")
    if sys.platform == "linux" and testing and shutil.which("apt-get") and not shutil.which("Xvfb"):
        packages.append("xvfb")
    if not packages:
        return
    print("Installing system packages:", *packages, file=sys.stderr)
    if not _apt_get("update") or not _apt_get("install", "-y", "--no-install-recommends", *packages):
        # Commands without a window may still work, and the window checks again for itself.
        print(instruction(packages), file=sys.stderr)


def _apt_get(*arguments: str) -> bool:
    sudo = [] if hasattr(os, "geteuid") and os.geteuid() == 0 else ["sudo"]
    if not all(map(shutil.which, [*sudo, "apt-get"])):
        return False
    command = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", *arguments]
    return subprocess.call(command, stdout=sys.stderr) == 0


def _made_by_another_python() -> bool:
    """One version's environment cannot be brought up to date by another."""
    settings = ENVIRONMENT / "pyvenv.cfg"
    return settings.is_file() and f"= {_VERSION}.".encode() not in settings.read_bytes()


def _install_project(extra: str) -> None:
    wanted = hashlib.sha256((CHECKOUT / "pyproject.toml").read_bytes() + bytes(CHECKOUT)).hexdigest()
    stamps = [ENVIRONMENT / "installed"] + ([ENVIRONMENT / f"installed-for-{extra}"] if extra else [])
    if PYTHON.exists() and all(stamp.is_file() and stamp.read_text() == wanted for stamp in stamps):
        return
    print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr)
    afresh = ["--clear"] if _made_by_another_python() else []
    if subprocess.call([sys.executable, "-m", "venv", *afresh, str(ENVIRONMENT)], stdout=sys.stderr):
        shutil.rmtree(ENVIRONMENT, ignore_errors=True)
        sys.exit(f"{ENVIRONMENT} could not be made. On Debian or Ubuntu: sudo apt-get install python3-venv")
    # Wheels only, so that an unsupported computer gets a sentence rather than a compiler's errors.
    pip = [str(PYTHON), "-m", "pip", "install", "-q", "--disable-pip-version-check", "--only-binary=:all:"]
    if subprocess.call([*pip, "-e", f".[{extra}]" if extra else "."], cwd=CHECKOUT, stdout=sys.stderr):
        sys.exit(
            "The libraries could not be installed; the reason is above. Check the connection and try "
            "again. docs/install.md lists the computers that they are built for."
        )
    # An editable install has no bytecode, and Python may be set never to write any. Failure only costs time.
    subprocess.call([str(PYTHON), "-m", "compileall", "-qq", "tabletop_ar"], cwd=CHECKOUT)
    for stamp in stamps:
        stamp.write_text(wanted)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
