"""Tests the Windows packages, with Windows' own Python: run.py FOLDER [NAME...]

The zip in FOLDER is unpacked, and its `patois.exe` is given to the tests here and to those of other folders that do not
need Linux. NAME picks some, as for unittest.
"""

import ctypes
import os
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
OWN = ["test_paths", "test_console", "test_processes", "test_packages", "test_kernels"]
SHARED = ["test_protocol", "test_features", "test_clients"]


def main():
    # Wine starts its desktop when a program first needs one, and it would keep that program's pipes open.
    ctypes.windll.user32.GetDesktopWindow()
    packages = Path(sys.argv[1]).resolve()
    sys.path += [str(TESTS / name) for name in ("lsp", "running")]
    with tempfile.TemporaryDirectory(suffix=" é", ignore_cleanup_errors=True) as folder:
        (archive,) = packages.glob("patois-*-windows-*.zip")
        zipfile.ZipFile(archive).extractall(folder)
        patois = Path(folder, archive.stem, "bin/patois.exe")
        os.environ.update(PATOIS=str(patois), PACKAGES=str(packages), PATOIS_KERNEL_CACHE="off", PATOIS_VALIDATE_IR="1")
        unittest.main(None, argv=["run.py", *(sys.argv[2:] or OWN + SHARED)])


if __name__ == "__main__":
    main()
