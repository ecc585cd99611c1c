import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabletop_ar.problems import Problem
from tabletop_ar.vision.camera.lens import Lens
from tabletop_ar.vision.lens.files import read_lens, write_lens

MATRIX = np.array([[800.0, 0, 650], [0, 802, 355], [0, 0, 1]])
DISTORTION = np.array([-0.2, 0.05, 0.001, -0.002, 0.01])
LENS = Lens((1280, 720), MATRIX, DISTORTION)
ROS = """image_width: 1280
image_height: 720
camera_matrix:
  rows: 3
  cols: 3
  data: [800, 0, 650, 0, 802, 355, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.2, 0.05, 1e-3, -0.002, 0.01]
"""
PHOTONVISION = json.dumps(
    {
        "resolution": {"width": 1280.0, "height": 720.0},
        "cameraIntrinsics": {"rows": 3, "cols": 3, "data": MATRIX.ravel().tolist()},
        "distCoeffs": {"rows": 1, "cols": 5, "data": DISTORTION.tolist()},
    },
    indent=1,
)
XML = """<?xml version="1.0"?>
<opencv_storage><image_width>1280</image_width><image_height>720</image_height>
<camera_matrix><data>800 0 650 0 802 355 0 0 1</data></camera_matrix>
<distortion_coefficients><data>-0.2 0.05 0.001 -0.002 0.01</data></distortion_coefficients></opencv_storage>
"""


def assert_is_our_lens(lens):
    assert lens.size == (1280, 720)
    np.testing.assert_allclose(lens.matrix, MATRIX)
    np.testing.assert_allclose(lens.distortion, DISTORTION)


@pytest.mark.parametrize("count", [5, 8, 12])
def test_projection_agrees_with_opencv_and_rays_undo_it(count):
    distortion = np.append(DISTORTION, [0.02, -0.01, 0.003, 0.001, -0.001, 0.002, 0.0005])[:count]
    lens, points = Lens((1280, 720), MATRIX, distortion), np.array([[0.7, 0.4, 1], [-1.0, 0.3, 2]])
    pixels = cv2.projectPoints(points, np.zeros(3), np.zeros(3), MATRIX, distortion)[0].reshape(-1, 2)
    np.testing.assert_allclose(lens.image_from_camera(points), pixels, atol=1e-6)
    np.testing.assert_allclose(lens.camera_from_image(pixels), points / points[:, 2:], atol=1e-7)


def test_another_size_keeps_the_pictures_edges_and_another_shape_is_refused():
    corner = LENS.camera_from_image([1279.5, -0.5])
    np.testing.assert_allclose(
        LENS.for_size((1920, 1080)).image_from_camera(corner), [1919.5, -0.5], atol=1e-4
    )
    with pytest.raises(Problem, match=r"1280 × 720.*640 × 480, another shape"):
        LENS.for_size((640, 480))


@pytest.mark.parametrize("suffix", ["yml", "xml", "json"])
def test_reads_what_opencv_writes(tmp_path, suffix):
    file = cv2.FileStorage(str(path := tmp_path / f"lens.{suffix}"), cv2.FILE_STORAGE_WRITE)
    keys = {"image_width": 1280, "image_height": 720, "camera_matrix": MATRIX}
    for key, value in (keys | {"distortion_coefficients": DISTORTION[:, None]}).items():
        file.write(key, value)
    file.release()
    assert_is_our_lens(read_lens(path))


@pytest.mark.parametrize("text", [ROS, PHOTONVISION], ids=["ros", "photonvision"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reads_other_programs_files(tmp_path, text, encoding):
    (path := tmp_path / "caméra 1.txt").write_text(text, encoding, newline="\r\n")
    assert_is_our_lens(read_lens(path))


def test_opencv_reads_what_we_write(tmp_path):
    write_lens(path := tmp_path / "lens.yml", LENS, {"avg_reprojection_error": 0.25})
    file = cv2.FileStorage(str(path), cv2.FILE_STORAGE_READ)
    np.testing.assert_allclose(file.getNode("camera_matrix").mat(), MATRIX)
    assert file.getNode("avg_reprojection_error").real() == 0.25
    assert_is_our_lens(read_lens(path))


def test_format_1_still_loads():
    assert_is_our_lens(read_lens(Path(__file__).parents[1] / "fixtures" / "lens-1.yml"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is not a lens profile"),
        (ROS + "tabletop_ar_format: 2", "newer"),
        (ROS.replace("plumb_bob", "equidistant"), "fisheye"),
        (ROS.replace("800", ".nan"), "camera_matrix must hold only numbers"),
        (ROS.replace("800", "-800"), "not that of a camera"),
        (ROS.replace("1280", "320"), "not that of a camera with 320 × 720"),
        (ROS.replace(", 0, 0, 1]", "]"), "6 numbers, not 9"),
        (ROS.replace("-0.2, 0.05, ", ""), "3 numbers"),
        (ROS.replace("image_height", "tall"), "has no image_height"),
        (ROS.replace("  rows: 1", "\trows: 1"), "line 9"),
        (r'name: "\U99999999"', "is not a lens profile"),
        (PHOTONVISION[:-20], "not valid JSON"),
        ('{"a":' * 5000, "is not (a lens profile|valid JSON)"),
    ],
    ids=range(13),
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, text, cause):
    (path := tmp_path / "lens.yml").write_text(text)
    with pytest.raises(Problem, match=rf"lens\.yml: .*{cause}.*calibrate"):
        read_lens(path)


def test_a_missing_file_and_an_unwritable_one(tmp_path):
    with pytest.raises(Problem, match="no such lens profile"):
        read_lens(tmp_path / "none.yml")
    with pytest.raises(Problem, match="cannot be written"):
        write_lens(tmp_path / "none" / "lens.yml", LENS)


SCRAPS = [
    "",
    "[",
    "{",
    "}",
    '"',
    "0",
    "-",
    "e999",
    "nan",
    "null",
    "[]",
    "{}",
    "&a ",
    "*a",
    "!!x ",
    "\n",
    "9" * 400,
]


@settings(max_examples=100)
@given(
    text=st.sampled_from([ROS, PHOTONVISION, XML]),
    edits=st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(SCRAPS) | st.text(max_size=3)),
        max_size=3,
    ),
)
def test_a_mangled_file_gives_a_lens_or_a_message(tmp_path_factory, text, edits):
    for share, length, scrap in edits:
        start = int(share * len(text))
        text = text[:start] + scrap + text[start + length :]
    (path := tmp_path_factory.getbasetemp() / "mangled.yml").write_text(text, "utf-8")
    try:
        lens = read_lens(path)
    except Problem as problem:
        assert str(problem).startswith(str(path))
    else:
        assert np.isfinite(lens.image_from_camera(np.array([0.1, 0.1, 1]))).all()


def test_a_turned_lens_sees_what_the_turned_picture_shows():
    lens = Lens(LENS.size, MATRIX, np.array([*DISTORTION, 0.01, 0, 0, 0.002, -0.001, 0.003, 0.004]))
    u, v = lens.image_from_camera(np.array([0.5, -0.3, 1]))
    np.testing.assert_allclose(lens.turned().image_from_camera(np.array([0.3, 0.5, 1])), [719 - v, u])


COMMENTED_JSON = """{
    "calibration_time": "see //server/share, or /* elsewhere",
    "image_width": 1280,
    "image_height": 720,
    // flags: +fix_k4
    "camera_matrix": {
        "type_id": "opencv-matrix", /* rows,
        then columns */ "rows": 3, "cols": 3,
        "data": [800., 0., 650., 0., 802., 355., 0., 0., 1.]
    },
    "distortion_coefficients": {"data": [-0.2, 0.05, 1.e-3, -0.002, 0.01]},
}
"""
ROS_TOPIC = """header:
  seq: 41
height: 720
width: 1280
distortion_model: "plumb_bob"
D: [-0.2, 0.05, 0.001, -0.002, 0.01]
K: [800.0, 0.0, 650.0, 0.0, 802.0, 355.0, 0.0, 0.0, 1.0]
roi:
  height: 0
  width: 0
---
"""
KALIBR = """cam0:
  camera_model: pinhole
  intrinsics: [800, 802, 650, 355]
  distortion_model: radtan
  distortion_coeffs: [-0.2, 0.05, 0.001, -0.002]
  resolution: [1280, 720]
"""


def read_text_as_lens(tmp_path, text):
    (tmp_path / "lens").write_text(text)
    return read_lens(tmp_path / "lens")


@pytest.mark.parametrize(
    "text", [COMMENTED_JSON, ROS_TOPIC, ROS_TOPIC * 2 + "header:\n  seq: [", "---\n" + ROS]
)
def test_comments_and_further_documents_are_passed_over(tmp_path, text):
    assert_is_our_lens(read_text_as_lens(tmp_path, text))


def test_kalibrs_chain_of_one_camera_is_read(tmp_path):
    lens = read_text_as_lens(tmp_path, KALIBR)
    assert lens.size == (1280, 720)
    np.testing.assert_allclose(lens.matrix, MATRIX)
    np.testing.assert_allclose(lens.distortion, [*DISTORTION[:4], 0])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (KALIBR.replace("radtan", "equidistant"), "fisheye"),
        (KALIBR.replace("pinhole", "omni"), '"omni" model'),
        (KALIBR + KALIBR.replace("cam0", "cam1"), "2 cameras"),
        (COMMENTED_JSON.replace('"data": [800.', '"data": [oops'), "line 9"),
    ],
)
def test_a_profile_that_would_be_misread_is_refused(tmp_path, text, words):
    with pytest.raises(Problem, match=words):
        read_text_as_lens(tmp_path, text)
