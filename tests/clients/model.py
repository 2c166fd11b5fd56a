"""A scripted model on loopback. A tag in each prompt tells it which conversation a request belongs to."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

from tests.clients.replies import event_stream
from tests.clients.request import Request


class MockModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = {}
        self._turns = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def script(self, conversation, turns):
        """Return the tag for the conversation's prompt. A turn is a reply, or a function from a Request to one."""
        self._turns.setdefault(conversation, []).extend(turns)
        return f"PROBE[{conversation}]"

    def reply(self, request):
        tag = re.search(r"PROBE\[(.+?)\]", request.prompt)
        turns = []
        if tag and request.tools:  # Without tools it is a side request, such as one for the session's title.
            self.requests.setdefault(tag[1], []).append(request)
            turns = self._turns[tag[1]]
        turn = turns.pop(0) if turns else "done"
        return event_stream(request, turn(request) if callable(turn) else turn, uuid4().hex[:16])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        if not (body.get("stream") or "streamGenerateContent" in self.path):
            return self.send_error(404)
        data = self.server.reply(Request(self.path, body))
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self):
        self.send_error(404)

    def log_message(self, *arguments):
        pass
