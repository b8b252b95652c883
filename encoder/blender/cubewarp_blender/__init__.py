"""Lets Blender's own glTF import open Cubewarp files, and its export pack them."""

from . import exporting
from .importing import glTF2ImportUserExtension

bl_info = {
    "name": "Cubewarp",
    "description": "The glTF import opens packed and encoded files, and the export can pack",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "File > Import and Export > glTF 2.0",
    "category": "Import-Export",
}

# The glTF add-on looks for the first of these, by its name, in every add-on that is enabled.
__all__ = ["glTF2ImportUserExtension", "register", "unregister"]


def register() -> None:
    exporting.register()


def unregister() -> None:
    exporting.unregister()
