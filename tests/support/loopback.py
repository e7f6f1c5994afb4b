"""An HTTP server on loopback that starts and stops at once and does not mind clients that vanish."""

import contextlib
import json
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer


class Loopback(ThreadingTCPServer):
    daemon_threads = True
    block_on_close = False
    request_queue_size = 128

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.stopping = threading.Event()
        self.failures = []
        self._connections = set()
        self._listener = threading.Thread(target=self._listen, daemon=True)

    def __enter__(self):
        self._listener.start()
        return self

    def __exit__(self, kind, *_):
        self.stopping.set()
        # One last connection wakes the listener, so it need not poll.
        socket.create_connection(self.server_address).close()
        self._listener.join()
        self.server_close()
        for connection in list(self._connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        # A mistake in a test's own answer would otherwise pass for a broken connection.
        if self.failures and kind is None:
            raise self.failures[0]

    def _listen(self):
        while not self.stopping.is_set():
            self.handle_request()

    def process_request(self, request, address):
        self._connections.add(request)
        super().process_request(request, address)

    def close_request(self, request):
        self._connections.discard(request)
        super().close_request(request)

    def handle_error(self, request, address):
        if not isinstance(error := sys.exception(), ConnectionError):
            self.failures.append(error)


class Exchange(BaseHTTPRequestHandler):
    """One connection, with JSON and event streams for answers."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def read_body(self):
        length = int(self.headers.get("content-length", 0))
        data = self.rfile.read(length)
        if not data or len(data) < length:
            raise ConnectionResetError("The client died while it was sending.")
        return data

    def send_json(self, status, value, headers=None):
        data = json.dumps(value).encode("utf-8")
        self.send_response(status)
        for name, text in {"content-type": "application/json", "content-length": len(data), **(headers or {})}.items():
            self.send_header(name, str(text))
        self.end_headers()
        self.wfile.write(data)

    def start_stream(self):
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()

    def send_text(self, text):
        data = text.encode("utf-8")
        self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))

    def end_stream(self):
        self.send_text("")
