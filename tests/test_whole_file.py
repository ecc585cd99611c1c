import errno

import pytest

from tabletop_ar.problems import Problem
from tabletop_ar.whole_file import whole_file


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path):
    (path := tmp_path / "overlay.png").write_text("old")

    def fill():
        with whole_file(path) as draft:
            draft.write_text("half")
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(Problem, match=r"overlay.png: cannot be written \(No space.*make room"):
        fill()
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "old")]
