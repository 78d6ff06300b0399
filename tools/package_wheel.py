#!/usr/bin/env python3
"""Writes the Python package, with the executables and libraries of a build, as a wheel."""

import argparse
import base64
import hashlib
import json
import subprocess
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def installed(build: Path, component: str) -> dict[Path, bytes]:
    with tempfile.TemporaryDirectory() as staging:
        command = ["cmake", "--install", str(build), "--component", component, "--strip", "--prefix", staging]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        paths = sorted(each for each in Path(staging).rglob("*") if each.is_file())
        return {path.relative_to(staging): path.read_bytes() for path in paths}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder")
    parser.add_argument("into", type=Path, help="the folder for the wheel")
    options = parser.parse_args()
    facts = json.loads((options.build / "packages.json").read_text())
    version = facts["version"]
    name = f"patois-{version}"
    tag = f"py3-none-{facts['wheel']}"

    sources = sorted(each for each in (ROOT / "python/patois").iterdir() if each.is_file())
    files = {f"patois/{each.name}": each.read_bytes() for each in sources}
    for place, contents in installed(options.build, "python").items():
        files[place.as_posix()] = contents
    for place, contents in installed(options.build, "programs").items():
        scheme = f"scripts/{place.name}" if place.parent.name == "bin" else f"data/{place.as_posix()}"
        files[f"{name}.data/{scheme}"] = contents
    files[f"{name}.dist-info/METADATA"] = (
        f"Metadata-Version: 2.1\nName: patois\nVersion: {version}\n"
        "Summary: Runs Slang functions, and checks their derivatives\nRequires-Python: >=3.9\nRequires-Dist: numpy\n"
    ).encode()
    files[f"{name}.dist-info/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: patois\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    )
    record = ""
    for each, contents in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=").decode()
        record += f"{each},sha256={digest},{len(contents)}\n"
    files[f"{name}.dist-info/RECORD"] = f"{record}{name}.dist-info/RECORD,,\n".encode()

    with zipfile.ZipFile(options.into / f"{name}-{tag}.whl", "w") as wheel:
        for each, contents in files.items():
            entry = zipfile.ZipInfo(each)
            entry.external_attr = (0o100755 if "/scripts/" in each else 0o100644) << 16
            wheel.writestr(entry, contents, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main()
