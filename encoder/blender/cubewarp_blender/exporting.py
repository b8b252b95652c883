"""Adds a checkbox and a tolerance to the glTF export, and packs the file once it is written.

The exporter's last hook, glTF2_post_export_callback, runs before it writes the file, and its hooks for panels differ
between versions. So this wraps the two methods that every operator has.
"""

import json
import shutil
import tempfile
from base64 import b64encode
from pathlib import Path
from typing import Any, Callable

import bpy

from . import library


class CubewarpSettings(bpy.types.PropertyGroup):  # type: ignore[misc]
    # Blender takes its properties from a class's annotations. They are not types, so they are set as plain data.
    __annotations__ = {
        "pack": bpy.props.BoolProperty(
            name="Pack with Cubewarp",
            description="Make the smallest file that looks the same. Whatever loads it needs Cubewarp's decoder",
        ),
        "tolerance": bpy.props.FloatProperty(
            name="Tolerance",
            description="How far any joint or vertex may stray, as a share of the size of its character or moving part",
            subtype="PERCENTAGE",
            default=0.05,
            min=0.0001,
            max=10,
            soft_max=2,
            precision=3,
        ),
    }


def summary_of(report: dict[str, Any]) -> str:
    parts = [report.get(key, {}) for key in ("meshes", "pose", "reach")] + report.get("flipbooks", [])
    metres = max(part.get("largest_distance", 0) for part in parts)
    degrees = max(report.get(key, {}).get("largest_degrees", 0) for key in ("mesh_normals", "mesh_tangents"))
    return (
        f"Cubewarp packed {report['bytes_before']:,} bytes into {report['bytes_after']:,}. "
        f"Largest errors: {1000 * metres:.3g} mm, and {degrees:.2g}° in normals"
    )


def _pack_text(model: Path, tolerance: float, is_embedded: bool) -> dict[str, Any]:
    """The encoder always writes a .bin, and never over its source's. So it writes elsewhere, and is copied from there."""
    with tempfile.TemporaryDirectory() as folder:
        packed = Path(folder, model.name)
        report = library.pack(str(model), str(packed), tolerance)
        root = json.loads(packed.read_bytes())
        if (data := packed.with_suffix(".bin")).exists():
            if is_embedded:
                root["buffers"][0]["uri"] = "data:application/octet-stream;base64," + b64encode(data.read_bytes()).decode()
            else:
                shutil.copyfile(data, model.with_suffix(".bin"))
    model.write_text(json.dumps(root, separators=(",", ":")))
    return report


def _pack(operator: Any, tolerance: float) -> None:
    try:
        if operator.filepath.lower().endswith(".gltf"):
            report = _pack_text(Path(operator.filepath), tolerance, operator.export_format != "GLTF_SEPARATE")
        else:
            report = library.pack(operator.filepath, operator.filepath, tolerance)
    except (library.CubewarpError, OSError) as error:
        operator.report({"ERROR"}, f"Cubewarp: {error}. The file is exported, but not packed")
        return
    for warning in report["warnings"]:
        operator.report({"WARNING"}, f"Cubewarp: {warning}")
    operator.report({"INFO"}, summary_of(report))


_originals: dict[str, Callable[..., Any]] = {}


def _execute(operator: Any, context: Any) -> set[str]:
    settings = context.scene.cubewarp
    result: set[str] = _originals["execute"](operator, context)
    if "FINISHED" in result and settings.pack:
        _pack(operator, settings.tolerance)
    return result


def _draw(operator: Any, context: Any) -> None:
    _originals["draw"](operator, context)
    settings = context.scene.cubewarp
    column = operator.layout.column()
    column.use_property_split = True
    column.use_property_decorate = False
    column.prop(settings, "pack")
    row = column.row()
    row.active = settings.pack
    row.prop(settings, "tolerance")


def register() -> None:
    from io_scene_gltf2 import ExportGLTF2

    bpy.utils.register_class(CubewarpSettings)
    bpy.types.Scene.cubewarp = bpy.props.PointerProperty(type=CubewarpSettings)
    _originals.update(execute=ExportGLTF2.execute, draw=ExportGLTF2.draw)
    ExportGLTF2.execute, ExportGLTF2.draw = _execute, _draw


def unregister() -> None:
    from io_scene_gltf2 import ExportGLTF2

    ExportGLTF2.execute, ExportGLTF2.draw = _originals["execute"], _originals["draw"]
    del bpy.types.Scene.cubewarp
    bpy.utils.unregister_class(CubewarpSettings)
