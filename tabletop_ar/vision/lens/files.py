"""Read and write lens profiles: OpenCV's YAML, XML and JSON, ROS's and Kalibr's YAML, PhotonVision's JSON."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tabletop_ar.problems import Problem
from tabletop_ar.table.pose import Floats
from tabletop_ar.vision.camera.lens import Lens, Size
from tabletop_ar.whole_file import whole_file

FORMAT = 1
MOST_MEGABYTES = 50
"""PhotonVision keeps its calibration pictures in the file."""
_MOST_YAML_BYTES = 400_000
_MATRIX_KEYS = ("camera_matrix", "cameramatrix", "cameraintrinsics", "k", "mtx", "intrinsics")
_DISTORTION_KEYS = (
    "distortion_coefficients",
    "distortion_coeffs",
    "distcoeffs",
    "dist_coeffs",
    "dist_coeff",
    "d",
    "dist",
)
_SIZE_KEYS = ("image_size", "imagesize", "cameraresolution", "resolution")
_OUR_MODELS = ("", "plumb_bob", "rational_polynomial", "radtan", "radial-tangential", "none", "pinhole")
_FISHEYE_MODELS = ("equidistant", "equi", "fisheye")
# Strings are matched too, so that a // inside one is left alone.
_JSON_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*+"?)|//[^\n]*+|/\*.*?(?:\*/|\Z)', re.DOTALL)
# OpenCV writes 1. for 1.0, and other programs a comma before a closing bracket.
_LOOSE_JSON = re.compile(r'("(?:[^"\\]|\\.)*+"?)|(?<=\d)\.(?!\d)|,(?=\s*+[\]}])', re.DOTALL)
_REMEDY = (
    "Choose a profile from OpenCV, ROS, Kalibr or PhotonVision, or make one with `tabletop-ar calibrate`."
)


class _Fault(Exception):
    """What is wrong inside a file, before its name is added."""


def read_lens(path: str | Path) -> Lens:
    """Read a profile in any supported format, which is told from its content."""
    path = Path(path)
    try:
        if path.stat().st_size > MOST_MEGABYTES * 1e6:
            raise _Fault(f"is larger than the limit of {MOST_MEGABYTES} MB for a lens profile")
        return _lens(_parse(path.read_bytes()))
    except FileNotFoundError:
        raise Problem(f"{path}: there is no such lens profile. Check its name and folder.") from None
    except OSError as error:
        raise Problem(f"{path}: cannot be read ({error.strerror}). {_REMEDY}") from error
    except _Fault as fault:
        raise Problem(f"{path}: {fault}. {_REMEDY}") from None


def write_lens(path: str | Path, lens: Lens, notes: Mapping[str, float] | None = None) -> None:
    """Write a profile in OpenCV's YAML. `notes` are further keys, such as the calibration's quality."""
    keys = {"tabletop_ar_format": FORMAT, "image_width": lens.size[0], "image_height": lens.size[1]}
    lines = ["%YAML:1.0", "---", *(f"{key}: {value}" for key, value in {**keys, **(notes or {})}.items())]
    for key, grid in (("camera_matrix", lens.matrix), ("distortion_coefficients", lens.distortion[:, None])):
        data = ", ".join(f"{value:.12e}" for value in grid.ravel())
        lines += [f"{key}: !!opencv-matrix", f"   rows: {len(grid)}", f"   cols: {grid.shape[1]}"]
        lines += ["   dt: d", f"   data: [ {data} ]"]
    with whole_file(Path(path)) as draft:
        draft.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _parse(raw: bytes) -> dict[str, Any]:
    wide = raw[:2] in (b"\xff\xfe", b"\xfe\xff")
    text = raw.decode("utf-16" if wide else "utf-8-sig", errors="replace").strip()
    try:
        found = {"{": _from_json, "/": _from_json, "<": _from_xml}.get(text[:1], _from_yaml)(text)
    except (RecursionError, ValueError, OverflowError):
        found = None
    if not isinstance(found, dict):
        raise _Fault("is not a lens profile")
    return _camera_in({str(key).casefold(): value for key, value in found.items()})


def _camera_in(keys: dict[str, Any]) -> dict[str, Any]:
    """The keys that describe the camera, which Kalibr and others put one level down, under its name."""
    if any(key in keys for key in _MATRIX_KEYS):
        return keys
    sections = {
        name: {str(key).casefold(): value for key, value in section.items()}
        for name, section in keys.items()
        if isinstance(section, dict)
    }
    cameras = [name for name, section in sections.items() if any(key in section for key in _MATRIX_KEYS)]
    if len(cameras) > 1:
        raise _Fault(
            f"describes {len(cameras)} cameras; keep only this camera's section, such as {cameras[0]}"
        )
    return keys | sections[cameras[0]] if cameras else keys


def _from_json(text: str) -> Any:
    # A comment keeps its line ends, so that a mistake's line number stays right.
    bare = _JSON_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    try:
        return json.loads(_LOOSE_JSON.sub(lambda found: found[1] or "", bare))
    except json.JSONDecodeError as error:
        raise _Fault(f"line {error.lineno} is not valid JSON") from None


def _from_xml(text: str) -> Any:
    from defusedxml import ElementTree

    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise _Fault(f"line {error.position[0]} is not valid XML") from None
    words = {node.tag: (node.findtext("data") or node.text or "").split() for node in root}
    return {key: value[0] if len(value) == 1 else value for key, value in words.items()}


def _from_yaml(text: str) -> Any:
    """The first document; a ROS topic dump has many. OpenCV cannot read those, and gives no line numbers."""
    import yaml

    if len(text) > _MOST_YAML_BYTES:
        raise _Fault("is too long to be a lens profile")
    try:
        # The base loader builds only text, lists and tables, and ignores OpenCV's own tags.
        return next(filter(None, yaml.load_all(re.sub(r"\A%YAML.*", "", text), yaml.BaseLoader)), None)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise _Fault(f"line {mark.line + 1} is not valid YAML" if mark else "is not a lens profile") from None


def _lens(keys: dict[str, Any]) -> Lens:
    if "tabletop_ar_format" in keys and _numbers(keys, "tabletop_ar_format").max() > FORMAT:
        raise _Fault("was written by a newer tabletop-ar; upgrade to read it")
    models = [str(keys.get(key, "")).casefold() for key in ("distortion_model", "camera_model")]
    if any(model in _FISHEYE_MODELS for model in models) or keys.get("fisheye_model") in (1, "1"):
        raise _Fault("uses the fisheye model, which is not supported")
    if other := next((model for model in models if model not in _OUR_MODELS), None):
        raise _Fault(f'uses the "{other[:40]}" model, which is not supported')
    matrix = _numbers(keys, *_MATRIX_KEYS)
    undistorted = models[0] == "none" or any(keys.get(key) == [] for key in _DISTORTION_KEYS)
    distortion = np.zeros(5) if undistorted else _numbers(keys, *_DISTORTION_KEYS)
    if len(matrix) == 4 and "intrinsics" in keys:
        matrix = np.array([matrix[0], 0, matrix[2], 0, matrix[1], matrix[3], 0, 0, 1])
    if len(matrix) != 9:
        raise _Fault(f"camera_matrix has {len(matrix)} numbers, not 9")
    if len(distortion) not in (4, 5, 8, 12, 14) or distortion[12:].any():
        raise _Fault(f"distortion_coefficients has {len(distortion)} numbers, not 4, 5, 8 or 12")
    size, (fx, _, cx, _, fy, cy) = _size(keys), matrix[:6]
    if not (0.1 < fx / max(size) < 50 and 0.5 < fy / fx < 2 and 0 < cx < size[0] and 0 < cy < size[1]):
        raise _Fault(f"camera_matrix is not that of a camera with {size[0]} × {size[1]} pixels")
    if np.abs(distortion).max() > 1e4:
        raise _Fault("distortion_coefficients are too large for any real lens")
    padded = np.append(distortion[:12], [0.0] * (len(distortion) == 4))
    return Lens(size, np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]), padded)


def _size(keys: dict[str, Any]) -> Size:
    if isinstance(keys.get("resolution"), dict):
        keys = keys["resolution"]
    if pair := next((key for key in _SIZE_KEYS if key in keys), None):
        sides = _numbers(keys, pair)
    else:
        sides = np.append(_numbers(keys, "image_width", "width"), _numbers(keys, "image_height", "height"))
    if len(sides) != 2 or sides.min() < 16 or sides.max() > 100_000:
        raise _Fault("image_width and image_height are not a picture's size in pixels")
    return round(sides[0]), round(sides[1])


def _numbers(keys: dict[str, Any], *names: str) -> Floats:
    """Under the first name that is there: a number, a list, a list of rows, or a table with `data`."""
    name = next((name for name in names if name in keys), None)
    if name is None:
        raise _Fault(f"has no {names[0]}")
    value = keys[name].get("data") if isinstance(keys[name], dict) else keys[name]
    rows = value[:20] if isinstance(value, list) else [value]
    try:
        numbers = np.array([float(n) for row in rows for n in (row[:20] if isinstance(row, list) else [row])])
    except (TypeError, ValueError, OverflowError):
        numbers = np.empty(0)
    if not len(numbers) or not np.isfinite(numbers).all():
        raise _Fault(f"{name} must hold only numbers")
    return numbers
