"""Package indexes on the loopback interface, and a user who has no settings for any other."""

import base64
import hashlib
import http.server
import json
import os
import sys
import threading
from pathlib import Path

from tests.support.projects import make_wheel

PIP_FILE = "pip.ini" if sys.platform == "win32" else "pip.conf"


class Indexes(http.server.ThreadingHTTPServer):
    """Each folder of wheels below `root` is an index. It notes what each is asked for."""

    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.root = root
        self.asked = []
        self.logins = {}
        self.uploaded = {}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def url(self, index, login=""):
        return f"http://{login}127.0.0.1:{self.server_port}/{index}/simple"

    def publish(self, index, name, version, source="", requires=None, on="2020-01-01"):
        module = name.replace("-", "_")
        wheel = make_wheel(self.root / index, module, version, {f"{module}.py": source}, requires)
        self.uploaded[Path(wheel).name] = f"{on}T12:00:00Z"
        return wheel


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        index, kind, name = self.path.strip("/").split("/")
        folder = self.server.root / index
        if login := self.server.logins.get(index):
            if (
                self.headers["Authorization"]
                != f"Basic {base64.b64encode(login.encode()).decode()}"
            ):
                return self.send_error(403)
        if kind == "files":
            return self.answer((folder / name).read_bytes(), "application/octet-stream")
        self.server.asked.append((index, name))
        files = [
            {
                "filename": wheel.name,
                "url": f"../../files/{wheel.name}",
                "hashes": {"sha256": hashlib.sha256(wheel.read_bytes()).hexdigest()},
                "upload-time": self.server.uploaded[wheel.name],
            }
            for wheel in folder.glob(f"{name.replace('-', '_')}-*.whl")
        ]
        if not files:
            return self.send_error(404)
        if "json" not in self.headers["Accept"]:
            links = [f'<a href="{each["url"]}">{each["filename"]}</a>' for each in files]
            return self.answer("".join(links).encode(), "text/html")
        page = {"meta": {"api-version": "1.0"}, "name": name, "files": files}
        return self.answer(json.dumps(page).encode(), "application/vnd.pypi.simple.v1+json")

    do_HEAD = do_GET

    def answer(self, body, content_type):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def forget_settings(monkeypatch, home):
    """Leaves neither pip nor uv a setting."""
    for name in list(os.environ):
        if name.startswith(("PIP_", "UV", "PDM_", "POETRY_", "VIRTUAL_ENV", "CONDA_")):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("XDG_CONFIG_DIRS", str(home / "system"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
