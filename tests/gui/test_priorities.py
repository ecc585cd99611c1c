"""The window's thread is served before the workers."""

import subprocess
import sys

import pytest

PROGRAM = """
import os, sys, threading
from tabletop_ar.gui.app import keep_responsive

def niceness():
    return os.getpriority(os.PRIO_PROCESS, threading.get_native_id())

def worker():
    go.wait()
    seen.append((niceness() > at_first, sys.getprofile()))

go, seen, at_first = threading.Event(), [], niceness()
(earlier := threading.Thread(target=worker)).start()
keep_responsive()
(later := threading.Thread(target=worker)).start()
go.set(), earlier.join(), later.join()
print(niceness() == at_first, seen if at_first < 8 else "low already")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs it")
def test_workers_old_and_new_are_lowered_and_the_window_is_not():
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True).strip()
    if printed.endswith("low already"):
        pytest.skip("the tests themselves run at a low priority")
    assert printed == "True [(True, None), (True, None)]"
