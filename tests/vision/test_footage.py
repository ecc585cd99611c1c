import shutil

import numpy as np
import pytest

from tabletop_ar.vision.footage import RATE, WIDTH, VideoWriter, picture_at


def flat(level, size=(65, 49)):
    return np.full((size[1], size[0], 3), level, np.uint8)


def level_at(path, seconds):
    picture = picture_at(path, seconds)
    return None if picture is None else pytest.approx(picture.mean(), abs=3)


def test_a_frame_is_found_by_its_time_across_a_gap(tmp_path):
    reel = VideoWriter(path := tmp_path / "é 1.mp4", (65, 49))
    for count in range(20):
        reel.add(flat(10 * count), count / RATE + (30 if count >= 12 else 0))
    reel.close()
    assert [level_at(path, time) for time in (0, 0.3, 1.26, 20, 31.7, 99)] == [0, 20, 100, None, 130, None]


@pytest.mark.parametrize("torn", [0, 25])
def test_a_file_that_was_never_closed_holds_all_but_its_last_second_or_two(tmp_path, torn):
    reel = VideoWriter(tmp_path / "live.mp4", (65, 49))
    for count in range(5 * RATE + 2):
        reel.add(flat(5 * count), count / RATE)
    crashed = shutil.copy(tmp_path / "live.mp4", tmp_path / "crashed.mp4")
    reel.close()
    crashed.write_bytes(crashed.read_bytes()[: -torn or None])
    assert level_at(crashed, 3.8 if torn else 4.8) == (150 if torn else 190)


def test_even_pure_noise_stays_under_a_gigabyte_an_hour(tmp_path):
    seconds, size = 6, (WIDTH // 2, 360)
    noise = np.random.default_rng(0).integers(
        256, size=(size[1] + RATE * seconds, size[0], 3), dtype=np.uint8
    )
    reel = VideoWriter(path := tmp_path / "noise.mp4", size)
    for count in range(RATE * seconds):
        reel.add(noise[count : count + size[1]] + np.uint8(97 * count % 256), count / RATE)
    reel.close()
    assert 0.5e9 < path.stat().st_size * 3600 / seconds < 1e9


def test_a_missing_or_foreign_file_gives_no_picture(tmp_path):
    (tmp_path / "words.mp4").write_text("not a video")
    assert picture_at(tmp_path / "words.mp4", 0) is picture_at(tmp_path / "gone.mp4", 0) is None
