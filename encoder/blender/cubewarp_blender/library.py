"""The C functions of <cubewarp/encoder.h>, from the library that lies beside this file."""

import ctypes
import functools
import json
import os
from pathlib import Path
from typing import Any

# Blender follows a URI wherever it leads, and artists keep textures in folders that models share.
ANY_FOLDER = b"/"


class CubewarpError(Exception):
    """Its message names the cause."""


@functools.cache
def _library() -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(Path(__file__).with_name("libcubewarp_encoder_c.so")))
    except OSError as error:
        raise CubewarpError(f"this add-on was built for another system: {error}") from error


def _call(name: str, source: str, output: str, *options: bytes) -> dict[str, Any]:
    text = ctypes.c_char_p()
    status = getattr(_library(), name)(os.fsencode(source), os.fsencode(output), ANY_FOLDER, *options, ctypes.byref(text))
    reply = (text.value or b"there is not enough memory").decode(errors="replace")
    _library().cubewarp_free_text(text)
    if status != 0:
        raise CubewarpError(reply)
    result: dict[str, Any] = json.loads(reply)
    return result


def pack(source: str, output: str, tolerance_percent: float) -> dict[str, Any]:
    """Returns the report. Positions take a tenth, as they do by default, so the tolerance serves still models too."""
    bounds = (f"{percent:g}%".encode() for percent in (tolerance_percent, tolerance_percent / 10))
    return _call("cubewarp_pack_file", source, output, *bounds)


def decode(source: str, output: str) -> None:
    _call("cubewarp_decode_file", source, output)
