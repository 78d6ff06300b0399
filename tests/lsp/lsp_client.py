"""Just enough of an LSP client to test and measure a server over its standard input and output."""

import contextlib
import json
import os
import re
import select
import shlex
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote

IS_WINDOWS = os.name == "nt"
if IS_WINDOWS:
    import _winapi
    import msvcrt
else:
    import resource

Message = dict[str, Any]
Point = tuple[int, int]  # line and column, from 0
Edit = tuple[Point, Point, str]

HEADER = re.compile(rb"(?is)content-length: *(\d+).*?\r\n\r\n")
CAPABILITIES = {
    "workspace": {"configuration": True, "workspaceFolders": True},
    "textDocument": {
        "publishDiagnostics": {"versionSupport": True},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "rename": {"prepareSupport": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
    },
}


class Failure(RuntimeError):
    """The server did something wrong."""


class Died(Failure):
    """The server exited."""


class Silent(Failure):
    """The server did not answer in time."""


class Client:
    """One server process. No call blocks for longer than `seconds`, even if the server stops reading."""

    def __init__(self, command: str, settings: Message, seconds: float = 60, megabytes: int = 0) -> None:
        def cap_memory() -> None:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))

        self.process: Any = subprocess.Popen(
            shlex.split(command),
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=cap_memory if megabytes else None,
        )
        if not IS_WINDOWS:
            os.set_blocking(self.process.stdin.fileno(), False)
        self.settings, self.seconds, self.last_id = settings, seconds, 0
        self.unsent, self.unread = bytearray(), bytearray()
        self.capabilities: Message = {}
        self.published: dict[str, Message] = {}  # the latest publishDiagnostics of each document, by name_of
        self.refused: set[str] = set()  # the server's requests that get an error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.process, contextlib.suppress(ProcessLookupError):
            self.process.kill() if IS_WINDOWS else os.killpg(self.process.pid, signal.SIGKILL)

    def initialize(self, root: Path, capabilities: Message = CAPABILITIES) -> None:
        """Offers the settings in all three ways, so a server may ask for them early, late or never."""
        workspace = {"rootUri": root.as_uri(), "workspaceFolders": [{"uri": root.as_uri(), "name": root.name}]}
        client = {"processId": os.getpid(), "capabilities": capabilities, "initializationOptions": self.settings}
        self.capabilities = (self.ask("initialize", workspace | client) or {}).get("capabilities", {})
        self.send(method="initialized", params={})
        self.send(method="workspace/didChangeConfiguration", params={"settings": self.settings})
        # One round trip, so that a server which asks at once has its settings before the first file.
        ping = self.request("client/ping", {})
        with contextlib.suppress(Silent):
            self.wait_for(lambda m: m.get("method") == "workspace/configuration" or answers(m, ping), 1)

    def offers(self, path: str) -> bool:
        return lookup(self.capabilities, path) not in (None, False)

    def send_bytes(self, body: bytes) -> None:
        self.unsent += b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
        self._flush()

    def send(self, **message: Any) -> None:
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode(errors="replace"))

    def request(self, method: str, params: Message | None = None) -> int:
        self.last_id += 1
        self.send(id=self.last_id, method=method, **({} if params is None else {"params": params}))
        return self.last_id

    def reply_to(self, request: int) -> Message:
        return self.wait_for(lambda m: answers(m, request))

    def ask(self, method: str, params: Message) -> Any:
        return self.reply_to(self.request(method, params)).get("result")

    def wait_for(self, wanted: Callable[[Message], bool], seconds: float | None = None) -> Message:
        deadline = time.monotonic() + (seconds or self.seconds)
        while True:
            message = self._receive(deadline)
            if message.get("method") == "textDocument/publishDiagnostics":
                self.published[name_of(message["params"]["uri"])] = message["params"]
            elif message.get("method") == "workspace/configuration":
                sections = [item.get("section") or "" for item in message["params"]["items"]]
                self.send(id=message["id"], result=[lookup(self.settings, section) for section in sections])
            elif message.get("method") in self.refused:
                self.send(id=message["id"], error={"code": -32603, "message": "refused"})
            elif "method" in message and "id" in message:
                self.send(id=message["id"], result=None)
            if wanted(message):
                return message

    def _flush(self) -> None:
        with contextlib.suppress(BrokenPipeError):  # reported when the output ends
            del self.unsent[: self.process.stdin.write(self.unsent) or 0]

    def _wait(self, seconds: float) -> tuple[bool, bool]:
        """Whether there is output to read, and room for what is unsent. Windows cannot wait on pipes."""
        if IS_WINDOWS:
            time.sleep(0.001)
            with contextlib.suppress(BrokenPipeError):
                return _winapi.PeekNamedPipe(msvcrt.get_osfhandle(self.process.stdout.fileno()), 0)[0] > 0, False
            return True, False
        ready = select.select([self.process.stdout], [self.process.stdin] if self.unsent else [], [], seconds)
        return bool(ready[0]), bool(ready[1])

    def _receive(self, deadline: float) -> Message:
        while (left := deadline - time.monotonic()) > 0:
            if (header := HEADER.search(self.unread)) and len(self.unread) >= (end := header.end() + int(header[1])):
                body, self.unread = self.unread[header.end() : end], self.unread[end:]
                try:
                    return dict(json.loads(body.decode(errors="replace")))
                except (ValueError, TypeError):
                    raise Failure("the server wrote malformed JSON") from None
            readable, writable = self._wait(left)
            if writable:
                self._flush()
            if readable:
                if not (chunk := self.process.stdout.read(1 << 16)):
                    raise Died(f"the server exited with status {self.exit_status()}")
                self.unread += chunk
        raise Silent("no answer in time")

    def exit_status(self) -> int:
        try:
            return self.process.wait(self.seconds)
        except subprocess.TimeoutExpired:
            raise Silent("the server did not exit") from None

    def megabytes(self, field: str = "VmRSS") -> float:
        """Summed over the server and its living descendants."""
        processes: dict[int, dict[str, str]] = {}
        for path in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                processes[int(path.name)] = dict(
                    re.findall(r"(\w+):\s+(\d+)", (path / "status").read_text(errors="replace"))
                )
        family = [self.process.pid]
        for parent in family:
            family += [pid for pid, status in processes.items() if int(status["PPid"]) == parent]
        return sum(int(processes.get(pid, {}).get(field, 0)) for pid in family) / 1024

    def peak_megabytes(self) -> float:
        return self.megabytes("VmHWM")


class Document:
    """An open buffer. Points count code points; `position` turns them into the protocol's UTF-16."""

    def __init__(self, client: Client, uri: str, text: str) -> None:
        self.client, self.uri, self.version, self.lines = client, uri, 1, text.split("\n")
        document = {"uri": uri, "languageId": "slang", "version": 1, "text": text}
        client.send(method="textDocument/didOpen", params={"textDocument": document})

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def end(self) -> Point:
        return len(self.lines) - 1, len(self.lines[-1])

    @property
    def diagnostics(self) -> list[Message]:
        return self.client.published.get(name_of(self.uri), {}).get("diagnostics", [])

    def position(self, point: Point) -> Message:
        line, column = point
        return {"line": line, "character": width(self.lines[line][:column].ljust(column))}

    def between(self, start: Point, end: Point) -> str:
        return "\n".join([*self.lines[start[0] : end[0]], self.lines[end[0]][: end[1]]])[start[1] :]

    def edit(self, start: Point, end: Point, text: str) -> Edit:
        """Returns the edit that undoes this one."""
        change = {"range": {"start": self.position(start), "end": self.position(end)}, "text": text}
        lines = (self.lines[start[0]][: start[1]] + text).split("\n")
        undo = start, (start[0] + len(lines) - 1, len(lines[-1])), self.between(start, end)
        lines[-1] += self.lines[end[0]][end[1] :]
        self.lines[start[0] : end[0] + 1] = lines
        self.version += 1
        sync = self.client.capabilities.get("textDocumentSync")
        changes = [change if 2 in (sync, lookup(sync, "change")) else {"text": self.text}]
        params = {"textDocument": {"uri": self.uri, "version": self.version}, "contentChanges": changes}
        self.client.send(method="textDocument/didChange", params=params)
        return undo

    def ask(self, method: str, point: Point | None = None, **extra: Any) -> Any:
        where = {"position": self.position(point)} if point else {}
        return self.client.ask(f"textDocument/{method}", {"textDocument": {"uri": self.uri}, **where, **extra})

    def hover_names(self, point: Point, name: str) -> bool:
        return any(has_word(text, name) for text in strings(lookup(self.ask("hover", point), "contents")))

    def offers_member(self, point: Point, name: str) -> bool:
        result = self.ask("completion", point, context={"triggerKind": 2, "triggerCharacter": "."})
        items = lookup(result, "items") or (result if isinstance(result, list) else [])
        return any(re.match(rf"\s*{name}\b", item.get("filterText") or item["label"]) for item in items)

    def definitions(self, point: Point) -> list[tuple[str, Point]]:
        """Each target's name_of and start, in UTF-16."""
        result = self.ask("definition", point) or []
        return [
            (name_of(r.get("targetUri") or r["uri"]), point_of((r.get("targetSelectionRange") or r["range"])["start"]))
            for r in (result if isinstance(result, list) else [result])
        ]

    def is_flagged(self, name: str) -> bool:
        return name in json.dumps(self.diagnostics)

    def wait_until_flagged(self, name: str, seconds: float | None = None) -> None:
        if not self.is_flagged(name):
            self.client.wait_for(lambda _: self.is_flagged(name), seconds)


def answers(message: Message, request: int) -> bool:
    return message.get("id") == request and "method" not in message


def lookup(value: Any, path: str) -> Any:
    for key in filter(None, path.split(".")):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def strings(contents: Any) -> list[str]:
    """The texts of a hover, in any of the protocol's three shapes."""
    parts = contents if isinstance(contents, list) else [contents]
    return [part if isinstance(part, str) else part["value"] for part in parts if part]


def has_word(text: str, name: str) -> bool:
    return bool(re.search(rf"\b{name}\b", text))


def width(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def point_of(position: Message) -> Point:
    return position["line"], position["character"]


def point_at(text: str, offset: int) -> Point:
    return text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset) - 1


def name_of(uri: str) -> str:
    """A file's path, or any other URI, however the server chose to escape it."""
    path = unquote(uri)
    if IS_WINDOWS and (drive := re.match(r"file:///(\w:)", path)):
        return os.path.normpath(drive[1].upper() + path[drive.end() :])
    return os.path.normpath(path.removeprefix("file:" if IS_WINDOWS else "file://"))
