"""A Motion-JPEG camera on 127.0.0.1 that can stall, repeat itself, die and return.

with StreamServer(picture) as camera:
    ...open camera.address...
    camera.show(another_picture)
"""

import base64
import contextlib
import itertools
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2


def jpeg(picture):
    if isinstance(picture, bytes):
        return picture
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()


class StreamServer:
    """Pictures are arrays or JPEG bytes. Each frame differs from the last, as a real sensor's do."""

    def __init__(self, picture, rate=15, path="/video", login="", tls=None):
        """Other paths give a web page, as a phone's app does. `login` is "name:password"."""
        self.rate, self.path, self.login, self._tls = rate, path, login, tls
        self.port = 0
        self.connections = 0
        self._server = None
        self._serial = itertools.count()
        self.show(picture)
        self.recover()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.die()

    @property
    def address(self):
        return f"http://127.0.0.1:{self.port}/video"

    def show(self, picture):
        self._picture = jpeg(picture)

    def stall(self):
        """Keeps connections open and sends nothing."""
        self._mode = "stalled"

    def repeat(self):
        """Sends the very same bytes again and again."""
        self._mode = "repeating"

    def die(self):
        """Drops every connection and refuses new ones."""
        server, self._server = self._server, None
        if server:
            server.shutdown()
            server.server_close()

    def recover(self):
        """Back to normal, at the same address."""
        self._mode = "live"
        if self._server is None:
            self._server = ThreadingHTTPServer(("127.0.0.1", self.port), _Handler)
            self._server.camera = self
            if self._tls:
                self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
            self.port = self._server.server_port
            threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def _frame(self):
        if self._mode == "stalled":
            return None
        # A comment makes the bytes differ at no cost in encoding.
        serial = 0 if self._mode == "repeating" else next(self._serial)
        return self._picture[:2] + b"\xff\xfe\x00\x0c" + b"%010d" % serial + self._picture[2:]


class _Handler(BaseHTTPRequestHandler):
    timeout = 5

    def do_GET(self):
        camera = self.server.camera
        camera.connections += 1
        with contextlib.suppress(OSError):
            wanted = "Basic " + base64.b64encode(camera.login.encode()).decode()
            if camera.login and self.headers["Authorization"] != wanted:
                self._send_page(401)
                return
            if self.path.partition("?")[0] != camera.path:
                self._send_page(200)
                return
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            due = time.monotonic()
            while camera._server is self.server:
                if frame := camera._frame():
                    head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(frame)
                    self.wfile.write(head + frame + b"\r\n")
                due = max(due + 1 / camera.rate, time.monotonic())
                time.sleep(max(due - time.monotonic(), 0))

    def _send_page(self, status):
        page = b"<!DOCTYPE html><html><body>Camera</body></html>"
        self.send_response(status)
        self.send_header("WWW-Authenticate", 'Basic realm="Camera"')
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(page)))
        self.end_headers()
        self.wfile.write(page)

    def log_message(self, *_):
        pass
