"""The command line, run in this process."""

import contextlib
import io
import json
from dataclasses import dataclass
from unittest import mock

from tabletop_ar.cli.main import main


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


def run(*words):
    out, err, status = io.StringIO(), io.StringIO(), 0
    argv = mock.patch("sys.argv", ["tabletop-ar", *map(str, words)])
    with argv, contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main()
        except SystemExit as end:
            status = end.code or 0
    return Result(status, out.getvalue(), err.getvalue())
