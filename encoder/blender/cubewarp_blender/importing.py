"""Decodes a file after the importer has read its JSON, and puts the plain model in that one's place."""

import os
import tempfile
from types import SimpleNamespace
from typing import Any, NoReturn

from . import library

# `encode --meshopt` adds the third, and Blender has no decoder for it.
EXTENSIONS = ("CUBEWARP_rotation_compression", "CUBEWARP_packed_clips", "EXT_meshopt_compression", "KHR_meshopt_compression")


class Refusal:
    """Stands in for a model that could not be decoded.

    What a hook raises is only logged, and the import goes on. So this raises the importer's own kind of error at its
    first look at the model, before it has made anything. That becomes an error message.
    """

    def __init__(self, message: str) -> None:
        self.message = message

    def __getattr__(self, name: str) -> NoReturn:
        from io_scene_gltf2.io.imp import gltf2_io_gltf

        raise gltf2_io_gltf.ImportError(f"Cubewarp: {self.message}")


def _read_decoded(importer: Any) -> None:
    path, images = importer.filename, importer.data.images or []
    with tempfile.TemporaryDirectory() as folder:
        plain = os.path.join(folder, "plain.glb")
        library.decode(path, plain)
        importer.filename = plain
        try:
            importer.read()
        finally:
            importer.filename = path
    # An image that was a file stays one, with its name and its path.
    for index, image in enumerate(images):
        if image.uri:
            importer.data.images[index] = image


class glTF2ImportUserExtension:
    # The importer refuses a file that requires an extension which no add-on lists.
    extensions = [SimpleNamespace(name=name, required=True) for name in EXTENSIONS]

    def gather_import_gltf_before_hook(self, importer: Any) -> None:
        if not set(importer.data.extensions_used or []).intersection(EXTENSIONS):
            return
        try:
            _read_decoded(importer)
        except Exception as error:  # Whatever it is, the importer must not go on to read codes as if they were floats.
            importer.data = Refusal(str(error))
