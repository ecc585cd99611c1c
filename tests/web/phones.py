"""A phone without a browser: it keeps cookies, and asks the server what a page would."""

import contextlib
import http.client
import json
from dataclasses import dataclass
from http.cookies import SimpleCookie
from urllib.parse import urlsplit

from tabletop_ar.live.host.host import Host
from tabletop_ar.web.server import PlayerServer


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def error(self):
        return (self.status, self.json["error"])


class Phone:
    def __init__(self, url):
        self.port, self.cookies = urlsplit(url).port, SimpleCookie()

    def ask(self, path, message=None, **headers):
        """GET, or with a message POST. Bytes are sent as they are."""
        body = message if message is None or isinstance(message, bytes) else json.dumps(message)
        cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as line:
            line.request("GET" if body is None else "POST", path, body, {"Cookie": cookies, **headers})
            answer = line.getresponse()
            self.cookies.load(answer.getheader("Set-Cookie", ""))
            return Answer(answer.status, answer.read())

    def join(self, link, **more):
        return self.ask("/api/join", {"token": link.partition("#")[2], **more})

    def act(self, action, **arguments):
        return self.ask("/api/act", {"action": action, "arguments": arguments})

    def units(self):
        return {unit["name"]: unit for unit in self.ask("/api/view").json["units"]}


def seated(server, side, name=""):
    phone = Phone(server.urls[0])
    assert phone.join(server.links(side)[0], name=name).status == 200
    return phone


@contextlib.contextmanager
def served(scenario, folder=None, admits_all=True):
    """A new game and its server; with no scenario, the game in `folder` resumed."""
    with (
        Host.start(scenario, folder, seed=1) if scenario else Host.resume(folder) as host,
        PlayerServer(host, "127.0.0.1", 0, admits_all) as server,
    ):
        yield host, server
