"""Windows, phones and exports read views on their own threads while the game goes on."""

import sys
import threading

from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import view_json
from tests.game.games import ambush, see

READINGS = ("sightings", "spotted", "last_seen", "casualties", "held_since", "read_aloud", "notices")


def test_threads_reading_every_kind_of_view_during_play_all_end():
    session, finished = Session.start(ambush()), []

    def read(side, first, looking_back):
        for _ in range(20):
            view = View(session.history.last if looking_back else session.position, side)
            for name in (first, *READINGS):
                getattr(view, name)
            view_json(view)
        finished.append(side)

    def play():
        for step in range(20):
            see(session, "Tank", 10 + step / 2, 40)
            session.act("next-phase")
        finished.append("play")

    readers = [
        (side, first, looking_back)
        for side in (None, "Red", "Blue")
        for first in ("sightings", "spotted")
        for looking_back in (False, True)
    ]
    threads = [threading.Thread(target=read, args=reader, daemon=True) for reader in readers]
    threads.append(threading.Thread(target=play, daemon=True))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join(120)
            assert not thread.is_alive()
    finally:
        sys.setswitchinterval(interval)
    assert len(finished) == len(threads)
