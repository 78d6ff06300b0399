"""Runs a compute shader once on OpenGL or OpenGL ES, through EGL and without a display.

usage: run_opengl.py FILE BUFFER..., where the nth BUFFER is a JSON list of floats for storage buffer n. It prints them
all afterwards, as JSON.
"""

import ctypes
import json
import os
import sys
from ctypes import byref, c_char_p, c_float, c_int, c_ssize_t, c_uint, c_void_p
from pathlib import Path

SURFACELESS, OPENGL, OPENGL_ES, MAJOR, MINOR, NONE = 0x31DD, 0x30A2, 0x30A0, 0x3098, 0x30FB, 0x3038
COMPUTE, LINKED, STORAGE, DYNAMIC, READ = 0x91B9, 0x8B82, 0x90D2, 0x88EA, 1

os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
egl = ctypes.CDLL("libEGL.so.1")
egl.eglGetProcAddress.restype = c_void_p


def call(name, *arguments, result=c_int):
    function = ctypes.CFUNCTYPE(result)(egl.eglGetProcAddress(name.encode()))
    function.argtypes = None
    return function(*arguments)


def main():
    text = Path(sys.argv[1]).read_bytes()
    is_es = text.splitlines()[0].endswith(b" es")
    display = c_void_p(call("eglGetPlatformDisplay", SURFACELESS, None, None, result=c_void_p))
    assert call("eglInitialize", display, None, None) and call("eglBindAPI", OPENGL_ES if is_es else OPENGL)
    version = (c_int * 5)(MAJOR, 3 if is_es else 4, MINOR, 1 if is_es else 5, NONE)
    context = c_void_p(call("eglCreateContext", display, None, None, version, result=c_void_p))
    assert context and call("eglMakeCurrent", display, None, None, context)

    program = call("glCreateShaderProgramv", COMPUTE, 1, byref(c_char_p(text)))
    status, log = c_int(), ctypes.create_string_buffer(4096)
    call("glGetProgramiv", program, LINKED, byref(status))
    call("glGetProgramInfoLog", program, len(log), None, log)
    assert status.value, log.value.decode()

    buffers = []
    for index, values in enumerate(map(json.loads, sys.argv[2:])):
        name, floats = c_uint(), (c_float * len(values))(*values)
        call("glGenBuffers", 1, byref(name))
        call("glBindBufferBase", STORAGE, index, name)
        call("glBufferData", STORAGE, c_ssize_t(ctypes.sizeof(floats)), floats, DYNAMIC)
        buffers.append((name, type(floats)))

    call("glUseProgram", program)
    call("glDispatchCompute", 1, 1, 1)
    call("glMemoryBarrier", c_uint(0xFFFFFFFF))
    found = []
    for name, kind in buffers:
        call("glBindBuffer", STORAGE, name)
        address = call("glMapBufferRange", STORAGE, c_ssize_t(0), c_ssize_t(ctypes.sizeof(kind)), READ, result=c_void_p)
        found.append(list(kind.from_address(address)))
    print(json.dumps(found))


if __name__ == "__main__":
    main()
