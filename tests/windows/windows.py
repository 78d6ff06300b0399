"""What the tests need of Windows itself."""

import ctypes
import json
import time
from ctypes import wintypes
from pathlib import Path

from command import KernelTest

REPOSITORY = Path(__file__).resolve().parents[2]
IS_WINE = hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")
# Not `localhost`, which in a URI means no host at all.
HOST = "127.0.0.1"
KERNEL32 = ctypes.WinDLL("kernel32", use_last_error=True)
KERNEL32.CreateToolhelp32Snapshot.restype = wintypes.HANDLE


class Entry(ctypes.Structure):
    """PROCESSENTRY32W."""

    _fields_ = [
        ("size", wintypes.DWORD),
        ("usage", wintypes.DWORD),
        ("pid", wintypes.DWORD),
        ("heap", ctypes.c_size_t),
        ("module", wintypes.DWORD),
        ("threads", wintypes.DWORD),
        ("parent", wintypes.DWORD),
        ("priority", wintypes.LONG),
        ("flags", wintypes.DWORD),
        ("name", wintypes.WCHAR * 260),
    ]


def living():
    """Each process, with its parent, its name, and whether it has started a thread."""
    snapshot, entry, found = wintypes.HANDLE(KERNEL32.CreateToolhelp32Snapshot(2, 0)), Entry(ctypes.sizeof(Entry)), {}
    more = KERNEL32.Process32FirstW(snapshot, ctypes.byref(entry))
    while more:
        found[entry.pid] = entry.parent, entry.name, entry.threads > 1
        more = KERNEL32.Process32NextW(snapshot, ctypes.byref(entry))
    KERNEL32.CloseHandle(snapshot)
    return found


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def child_of(parent):
    """Its worker, once that runs. A process whose parent dies while it is being created stays suspended."""
    wanted = parent, "patois-worker.exe", True
    return eventually(lambda: [pid for pid, facts in living().items() if facts == wanted])[0]


def share_of(path):
    """The same file through its drive's own share. Under Wine that is a link, which `./dev` makes."""
    return Path(rf"\\{HOST}\{path.drive[0].lower()}$", *path.parts[1:])


class WindowsTest(KernelTest):
    def setUp(self):
        super().setUp()
        self.root = self.root.resolve()

    def write(self, files):
        for name, text in files.items():
            path = Path(rf"\\?\{self.root / name}")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())

    def problems(self, *arguments, status=1, **options):
        found = json.loads(self.patois("check", "--format", "json", *arguments, status=status, **options).stdout)
        return [(each["file"], each["code"]) for each in found["diagnostics"]]
