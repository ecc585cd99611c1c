import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from tabletop_ar.problems import Problem
from tabletop_ar.vision.pictures import pictures_among, read_picture, write_picture

ORIENTATION = 0x0112
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


@pytest.fixture
def card():
    """Wide and white, with its top left quarter red."""
    image = Image.new("RGB", (96, 64), "white")
    image.paste("red", (0, 0, 48, 32))
    return image


def assert_is_the_card(picture):
    assert (picture.shape, picture.dtype) == ((64, 96, 3), np.uint8)
    np.testing.assert_allclose(picture[[10, 50], [10, 80]], [[0, 0, 255], [255, 255, 255]], atol=12)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff", "heic", "bmp"])
def test_every_format_under_an_accented_name(tmp_path, card, suffix):
    pillow_heif.register_heif_opener()
    card.save(path := tmp_path / f"Forêt à Köln.{suffix}")
    assert_is_the_card(read_picture(path))


@pytest.mark.parametrize(
    ("suffix", "orientation"),
    [*(("jpg", n) for n in STORED_AS), *((s, 6) for s in ("png", "webp", "tiff", "heic"))],
)
def test_exif_rotation_is_undone(tmp_path, card, suffix, orientation):
    pillow_heif.register_heif_opener()
    (exif := Image.Exif())[ORIENTATION] = orientation
    card.transpose(STORED_AS[orientation]).save(path := tmp_path / f"photo.{suffix}", exif=exif.tobytes())
    assert_is_the_card(read_picture(path))


@pytest.mark.parametrize(("mode", "suffix"), [("RGBA", "png"), ("P", "png"), ("CMYK", "jpg")])
def test_other_colour_modes(tmp_path, card, mode, suffix):
    card.convert(mode).save(path := tmp_path / f"photo.{suffix}")
    assert_is_the_card(read_picture(path))


@pytest.mark.parametrize(("white", "kind"), [(255, np.uint8), (65535, np.uint16), (4095, np.uint16)])
@pytest.mark.parametrize("suffix", ["png", "tiff"])
def test_grey_of_any_depth_keeps_its_shades(tmp_path, white, kind, suffix):
    Image.fromarray(np.array([[0, white // 5, white]], kind)).save(path := tmp_path / f"grey.{suffix}")
    assert read_picture(path).tolist() == [[[0] * 3, [51] * 3, [255] * 3]]


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff", "heic"])
def test_a_truncated_picture_is_named(tmp_path, suffix):
    pillow_heif.register_heif_opener()
    noise = np.random.default_rng(0).integers(0, 256, (64, 96, 3), np.uint8)
    Image.fromarray(noise).save(path := tmp_path / f"half.{suffix}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(Problem, match=rf"half\.{suffix}: .*cut short"):
        read_picture(path)


@pytest.mark.parametrize("size", [(12_000, 11_000), (60_000, 60_000), (40_000, 10)])
def test_too_large_a_picture_is_refused_from_its_header(tmp_path, card, size):
    card.save(path := tmp_path / "huge.png")
    data = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", *size) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(Problem, match="limit of 120 megapixels"):
        read_picture(path)


def test_things_that_are_not_pictures(tmp_path):
    (tmp_path / "notes.jpg").write_text("Panzers on the left")
    for name, cause in (
        ("notes.jpg", "is not a picture"),
        ("none.jpg", "no such picture"),
        ("", "cannot be read"),
    ):
        with pytest.raises(Problem, match=cause):
            read_picture(tmp_path / name)


def test_folders_and_patterns_give_their_pictures(tmp_path):
    for name in ("b.png", "a.JPG"):
        write_picture(tmp_path / name, np.zeros((4, 4, 3), np.uint8))
    (tmp_path / "notes.txt").touch()
    assert [path.name for path in pictures_among([tmp_path, tmp_path / "*.png"])] == [
        "a.JPG",
        "b.png",
        "b.png",
    ]
