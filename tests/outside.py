"""A local HTTP server that stands in for an outside service and does as it is scripted."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

HANG = "hang"
TRICKLE = "trickle"  # Sends its headers a byte at a time, so that no single read times out.


class OutsideService(ThreadingHTTPServer):
    """`script` holds the next replies: a body, (status, body), (status, body, headers), HANG or TRICKLE."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.script, self.closing = [], [], threading.Event()
        self.hung_up = threading.Event()  # The caller gave up on a trickle.
        self.respond = lambda request: {"errcode": 0, "code": 0}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        request = SimpleNamespace(path=self.path, headers=self.headers, raw=raw, body=json.loads(raw))
        self.server.requests.append(request)
        reply = self.server.script.pop(0) if self.server.script else self.server.respond(request)
        if reply == HANG:
            self.server.closing.wait(30)
            return
        if reply == TRICKLE:
            return self.trickle()
        status, body, headers = (*reply, {})[:3] if isinstance(reply, tuple) else (200, reply, {})
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(data)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def trickle(self):
        try:
            self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
            for _ in range(600):
                if not self.server.closing.wait(0.05):
                    self.wfile.write(b"x")
        except OSError:
            self.server.hung_up.set()

    def log_message(self, *arguments):
        pass
