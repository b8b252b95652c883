"""The add-on, installed from its zip. Blender runs this, with the zip and the cubewarp program after "--"."""

import contextlib
import io
import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import bpy
import numpy

# Debian's importer is older than Debian's NumPy, and fails on any file without this.
numpy.bool = bool

ZIP, PROGRAM = sys.argv[sys.argv.index("--") + 1:]
ROOT = Path(__file__).resolve().parents[2]


def sample(name):
    return ROOT / f"samples/Models/{name}/glTF-Binary/{name}.glb"


def cubewarp(*arguments):
    return subprocess.run([PROGRAM, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def extensions_of(path):
    return json.loads(cubewarp("info", path, "--json"))["extensions_required"]


def load(path):
    for collection in (bpy.data.objects, bpy.data.meshes, bpy.data.armatures, bpy.data.actions, bpy.data.materials):
        bpy.data.batch_remove(list(collection))
    bpy.data.batch_remove(list(bpy.data.images))
    bpy.ops.import_scene.gltf(filepath=str(path), import_pack_images=False)


def contents(path):
    """What Blender makes of a file: its faces, keys and shape keys."""
    load(path)
    meshes = {
        mesh.name: {
            "vertices": [tuple(vertex.co) for vertex in mesh.vertices],
            "faces": [tuple(face.vertices) for face in mesh.polygons],
            "shapes": [[tuple(point.co) for point in shape.data] for shape in getattr(mesh.shape_keys, "key_blocks", [])],
        }
        for mesh in bpy.data.meshes
    }
    keys = {
        (action.name, curve.data_path, curve.array_index): [tuple(key.co) for key in curve.keyframe_points]
        for action in bpy.data.actions
        for curve in action.fcurves
    }
    return {"meshes": meshes, "keys": keys, "objects": sorted(bpy.data.objects.keys())}


class AddOnTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="cubewarp é ")))
        self.enterContext(contextlib.redirect_stdout(io.StringIO()))
        bpy.context.scene.cubewarp.pack = False

    def written(self, command, source, name, *options):
        cubewarp(command, source, self.folder / name, *options)
        return self.folder / name

    def export(self, name, tolerance=None, **options):
        settings = bpy.context.scene.cubewarp
        settings.pack = tolerance is not None
        settings.tolerance = tolerance or 0.05
        bpy.ops.export_scene.gltf(filepath=str(self.folder / name), **options)
        return self.folder / name

    def test_every_kind_of_file_imports_as_its_decoded_form_does(self):
        for command, model, name, *options in [
            ("pack", "SkinnedWalk", "packed.glb"),
            ("pack", "SkinnedWalk", "split.gltf", "--split-clips"),
            ("pack", "WavingCloth", "cloth.glb"),
            ("encode", "SkinnedWalk", "encoded.glb"),
            ("encode", "SkinnedWalk", "meshopt.gltf", "--meshopt", "--split-clips"),
            ("encode", "InterpolationModes", "fallback.gltf", "--fallback"),
        ]:
            with self.subTest(name):
                path = self.written(command, sample(model), name, *options)
                found = contents(path)
                self.assertTrue(found == contents(self.written("decode", path, "decoded.glb")))
                self.assertTrue(found["keys"] and all(mesh["faces"] for mesh in found["meshes"].values()))
                self.assertEqual(any(mesh["shapes"] for mesh in found["meshes"].values()), model == "WavingCloth")

    def test_an_image_outside_the_models_folder_stays_a_file(self):
        load(sample("MirroredNormalMap"))
        (self.folder / "model").mkdir()
        model = self.export("model/bumpy.gltf", 0.05, export_format="GLTF_SEPARATE", export_texture_dir="maps")
        shutil.move(model.with_name("maps"), self.folder)
        model.write_text(model.read_text().replace('"maps/', '"../maps/'))
        load(model)
        self.assertEqual([Path(image.filepath).resolve().parent for image in bpy.data.images], [self.folder / "maps"])

    def test_a_fault_is_an_error_message_with_its_cause(self):
        path = self.written("pack", sample("SkinnedWalk"), "walk.gltf", "--split-clips")
        (self.folder / "walk.clip1.bin").unlink()
        with self.assertRaisesRegex(RuntimeError, r'^Error: Cubewarp: .*walk.gltf: .*"walk.clip1.bin"'):
            load(path)
        self.assertEqual(list(bpy.data.objects), [])

    def test_an_exported_scene_is_within_its_tolerance_of_the_plain_export(self):
        load(sample("SkinnedWalk"))
        plain = self.export("plain.glb")
        self.assertEqual(extensions_of(plain), [])
        sizes = []
        for percent in (0.05, 0.5):
            packed = self.export("packed.glb", percent)
            self.assertIn("CUBEWARP_packed_clips", extensions_of(packed))
            cubewarp("compare", plain, packed, "--tolerance", f"{percent}%")
            sizes.append(packed.stat().st_size)
        self.assertTrue(sizes[1] < sizes[0] < plain.stat().st_size / 5)
        with self.assertRaises(subprocess.CalledProcessError):
            cubewarp("compare", plain, packed, "--tolerance", "0.05%")

    def test_a_separate_export_leaves_no_plain_buffer_however_often_it_is_made(self):
        load(sample("SkinnedWalk"))
        for _ in range(2):
            path = self.export("walk.gltf", 0.05, export_format="GLTF_SEPARATE")
            self.assertEqual(sorted(file.name for file in self.folder.iterdir()), ["walk.bin", "walk.gltf"])
        cubewarp("compare", self.export("plain.glb"), path, "--tolerance", "0.05%")

    def test_an_export_goes_through_a_link_and_replaces_no_other_file(self):
        load(sample("SkinnedWalk"))
        for name, kind in [("a.glb", "GLB"), ("b.gltf", "GLTF_SEPARATE")]:
            (self.folder / name).symlink_to(f"real-{name}")
            self.assertTrue(self.export(name, 0.05, export_format=kind).is_symlink())
            self.assertIn("CUBEWARP_packed_clips", extensions_of(self.folder / f"real-{name}"))
        (self.folder / "c.bin").write_text("mine")
        embedded = self.export("c.gltf", 0.05, export_format="GLTF_EMBEDDED")
        cubewarp("compare", self.folder / "a.glb", embedded, "--tolerance", "1e-9")
        self.assertEqual((self.folder / "c.bin").read_text(), "mine")

    def test_the_tolerance_serves_a_model_that_never_moves(self):
        load(sample("FrameWidths"))
        self.assertLess(self.export("coarse.glb", 1).stat().st_size, self.export("fine.glb", 0.01).stat().st_size)

    def test_the_export_shows_its_settings_and_the_summary(self):
        exporting = sys.modules["cubewarp_blender.exporting"]
        operator = mock.MagicMock(filepath=shutil.copy(sample("SkinnedWalk"), self.folder))
        sys.modules["io_scene_gltf2"].ExportGLTF2.draw(operator, SimpleNamespace(scene=bpy.context.scene))
        self.assertEqual([call.args[1] for call in operator.mock_calls if call[0].endswith("prop")], ["pack", "tolerance"])

        exporting._pack(operator, 0.05)
        kind, message = operator.report.call_args.args
        self.assertEqual(kind, {"INFO"})
        self.assertRegex(message, f"150,312 bytes into {Path(operator.filepath).stat().st_size:,}. .* 0.\\d+ mm")

    def test_an_export_that_cannot_be_packed_says_why_and_stays_plain(self):
        load(sample("SkinnedWalk"))
        library = sys.modules["cubewarp_blender.library"]
        with mock.patch.object(library, "ANY_FOLDER", b"/no/such/folder"):
            with self.assertRaisesRegex(RuntimeError, "^Error: Cubewarp: .*/no/such/folder.*not packed"):
                self.export("walk.glb", 0.05)
        self.assertEqual(extensions_of(self.folder / "walk.glb"), [])

    def test_without_the_add_on_blender_is_as_it_was(self):
        load(sample("SkinnedWalk"))
        packed = self.export("packed.glb", 0.05)
        bpy.ops.preferences.addon_disable(module="cubewarp_blender")
        self.addCleanup(bpy.ops.preferences.addon_enable, module="cubewarp_blender")
        bpy.ops.export_scene.gltf(filepath=str(self.folder / "plain.glb"))
        self.assertEqual(extensions_of(self.folder / "plain.glb"), [])
        with self.assertRaisesRegex(RuntimeError, "is not available"):
            load(packed)


bpy.ops.preferences.addon_install(filepath=ZIP)
bpy.ops.preferences.addon_enable(module="cubewarp_blender")
tests = unittest.defaultTestLoader.loadTestsFromTestCase(AddOnTest)
sys.exit(not unittest.TextTestRunner(verbosity=2).run(tests).wasSuccessful())
