"""A stream's address as people type it: completing it, and keeping its password out of sight."""

import ipaddress
import re
from urllib.parse import quote

_QUOTES = "\"'“”‘’"
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+]+://")
# Without a scheme, only these cannot be a camera's name: a number, a .local name, or a name with a port.
_BARE = re.compile(
    r"(?:.*@)?(?:\d{1,3}(?:\.\d{1,3}){3}|[\w.-]+\.local|[\w.-]+(?=:\d)|\[[\da-f:]+\])"
    r"(?::(?P<port>\d{2,5}))?(?:[/?]\S*)?",
    re.IGNORECASE,
)
_HOST = re.compile(r"(?P<host>\[[^\]]*\]|[^:/?@]*)(?::\d*)?(?=[/?]|$)")
_RTSP_PORTS = ("554", "8554")
# Cameras take a password before an @, or as a parameter such as `pwd=`.
_PASSWORD = re.compile(r"(?<=://)[^?]*@|(?:pass\w*|pwd?|pas|token|key|secret|auth\w*)=[^&]*&?", re.IGNORECASE)
# IP Webcam and DroidCam show the address of their web page, and serve the video here.
_VIDEO_PATH = "/video"


def unquoted(words: str) -> str:
    """Without the quotes that Windows' "Copy as path" puts round a path."""
    words = words.strip()
    return words[1:-1].strip() if len(words) > 1 and words[0] in _QUOTES and words[-1] in _QUOTES else words


def stream_address(words: str) -> str | None:
    """The address that the words give, with a scheme; None if they give none."""
    words = unquoted(words)
    if _SCHEME.match(words):
        return words
    if bare := _BARE.fullmatch(words):
        return f"{'rtsp' if bare['port'] in _RTSP_PORTS else 'http'}://{words}"
    return None


def without_password(source: str) -> str:
    """A stream's address with any password taken out. Other sources are returned as they are."""
    if (address := stream_address(source)) is None:
        return source
    scheme, _, rest = _split(address)
    return _PASSWORD.sub("", f"{scheme}://{rest}").rstrip("?&")


def addresses_to_try(address: str) -> list[str]:
    """The address as FFmpeg needs it, and if it has no path, the same with the path that phone apps use."""
    scheme, login, rest = _split(address)
    start = f"{scheme.lower()}://{quote(login, safe=':%')}{'@' * bool(login)}"
    if scheme.lower() in ("http", "https") and _HOST.fullmatch(host := rest.rstrip("/")):
        return [start + rest, start + host + _VIDEO_PATH]
    return [start + rest]


def is_private(address: str) -> bool:
    """Whether the address is on the local network, where no camera can have a certificate that is trusted."""
    found = _HOST.match(_split(address)[2])
    host = found["host"].strip("[]").lower() if found else ""
    try:
        return ipaddress.ip_address(host).is_private
    except ValueError:
        return host.endswith(".local") or host == "localhost"


def _split(address: str) -> tuple[str, str, str]:
    """The scheme, the name and password, and the rest. A password may hold any sign, even @, / or ?."""
    scheme, rest = address.split("://", 1)
    login, _, after = ("", "", rest) if _HOST.match(rest) else rest.rpartition("@")
    # The first @ that a host follows, since a parameter further on may hold one too.
    if login and (at := next((m for m in re.finditer("@", rest) if _is_host_at(rest, m.end())), None)):
        login, after = rest[: at.start()], rest[at.end() :]
    return scheme, login, after


def _is_host_at(text: str, start: int) -> bool:
    found = _HOST.match(text, start)
    return bool(found and re.search(r"[.:]", found.group()))
