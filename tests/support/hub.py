"""A stand-in for Hugging Face's hub on loopback. It serves one folder as a model."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

NAME, COMMIT = "lab/model", "c0" * 20


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        path, folder = self.path.partition("?")[0], self.server.folder
        self.server.asked.append((self.command, path))
        files = {
            str(file.relative_to(folder)): file.read_bytes()
            for file in folder.rglob("*")
            if file.is_file()
        }
        tags = {name: hashlib.sha1(content).hexdigest() for name, content in files.items()}
        name, body = path.partition(f"/{NAME}/resolve/")[2].partition("/")[2], None
        if path.startswith(f"/api/models/{NAME}/tree/"):
            tree = [
                {"type": "file", "path": name, "size": len(files[name]), "oid": tag}
                for name, tag in tags.items()
            ]
            body = json.dumps(tree).encode()
        elif path.startswith(f"/api/models/{NAME}/revision/"):
            siblings = [{"rfilename": name} for name in files]
            body = json.dumps({"id": NAME, "sha": COMMIT, "siblings": siblings}).encode()
        elif name not in self.server.withheld:
            body = files.get(name)
        self.send_response(404 if body is None else 200)
        if body is None:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", f'"{tags.get(name)}"')
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        if body and self.command == "GET":
            self.wfile.write(body)
            self.server.sent += [name] if name else []

    do_GET = do_HEAD = do_POST = answer

    def log_message(self, *args):
        pass


@contextmanager
def serving(folder, home):
    """Yields the server. `env` leads a new process to it, with an empty cache in `home`.

    It notes every request in `asked` and every file in `sent`, and fails on those in `withheld`.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.folder, server.asked, server.sent, server.withheld = folder, [], [], set()
        server.env = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(home),
            "HF_HUB_CACHE": str(home / "hub"),
            "HF_HUB_OFFLINE": "0",
            "no_proxy": "127.0.0.1",
        }
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()
