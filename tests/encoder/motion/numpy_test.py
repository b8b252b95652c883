"""Checks export and import against NumPy. Usage: numpy_test.py PROGRAM MODEL"""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

PROGRAM, MODEL = sys.argv[1:3]


def matrices_of(quaternions):
    """Rodrigues' formula, which shares nothing with the product's."""
    skew = np.cross(np.eye(3), quaternions[..., None, :3])
    return np.eye(3) + 2 * quaternions[..., 3, None, None] * skew + 2 * skew @ skew


def six_d(matrices):
    return np.concatenate([matrices[..., 0], matrices[..., 1]], -1)


def largest_degrees(a, b):
    return np.degrees(2 * np.arcsin(np.linalg.norm(a - b, axis=(-2, -1)) / np.sqrt(8))).max()


class Arrays(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_program(self, *words, status=0):
        done = subprocess.run([PROGRAM, *words], cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr

    def export(self, *options, model=MODEL, clip="Walk"):
        self.run_program("export", model, "out.npy", "--clip", clip, *options)
        return np.load(self.folder / "out.npy"), json.loads((self.folder / "out.json").read_text())

    def imported(self, array, *options):
        np.save(self.folder / "in.npy", array)
        self.run_program("import", MODEL, "in.npy", "new.glb", "--clip", "New", *options)
        return self.export("--format", "matrix", model="new.glb", clip="New")

    def refusal(self, array):
        np.save(self.folder / "in.npy", array)
        message = self.run_program("import", MODEL, "in.npy", "bad.glb", "--clip", "New", status=1)
        self.assertFalse((self.folder / "bad.glb").exists())
        return message

    def test_every_format_holds_the_same_rotations(self):
        quaternions, sidecar = self.export("--format", "quaternion")
        self.assertEqual((quaternions.shape, quaternions.dtype), ((37, 15, 4), np.float32))
        self.assertEqual((sidecar["names"][:2], sidecar["parents"][:4]), (["Hips", "Spine"], [-1, 0, 1, 1]))
        np.testing.assert_allclose(sidecar["times"], np.arange(37) / 30, atol=1e-6)
        matrices = matrices_of(quaternions)
        np.testing.assert_allclose(self.export("--format", "matrix")[0], matrices, atol=1e-6)
        np.testing.assert_allclose(self.export()[0], six_d(matrices), atol=1e-6)
        np.testing.assert_allclose(self.export("--rows")[0], matrices[..., :2, :].reshape(37, 15, 6), atol=1e-6)

        doubled = self.export("--format", "quaternion", "--fps", "60")[0]
        middles = quaternions[:-1] + quaternions[1:]
        np.testing.assert_allclose(doubled[1::2], middles / np.linalg.norm(middles, axis=-1, keepdims=True), atol=1e-5)

    def test_export_then_import_returns_the_clip(self):
        matrices, sidecar = self.export("--format", "matrix")
        self.export("--rows")
        self.run_program("import", MODEL, "out.npy", "new.glb", "--clip", "New")
        again, again_sidecar = self.export("--format", "matrix", model="new.glb", clip="New")
        self.assertTrue(0 < largest_degrees(matrices, again) <= 0.05)
        self.assertEqual(sidecar, again_sidecar)
        self.assertEqual(len(sidecar["translations"][0]), 37)

    def test_import_takes_any_float_array_and_orthonormalises(self):
        random = np.random.default_rng(1)
        noisy = random.normal(size=(9, 15, 6))
        basis, upper = np.linalg.qr(np.stack([noisy[..., :3], noisy[..., 3:]], -1))
        x, y = np.moveaxis(basis * np.sign(np.einsum("...ii->...i", upper))[..., None, :], -1, 0)
        matrices = np.stack([x, y, np.cross(x, y)], -1)
        for array in (noisy, noisy.astype("<f4"), np.asfortranarray(noisy), noisy.astype(">f4"), np.asfortranarray(matrices)):
            self.assertLessEqual(largest_degrees(self.imported(array)[0], matrices), 0.05)
        by_rows, sidecar = self.imported(noisy, "--rows", "--fps", "20")
        self.assertLessEqual(largest_degrees(by_rows, matrices.swapaxes(-1, -2)), 0.05)
        self.assertAlmostEqual(sidecar["times"][-1], 0.4, places=6)

        (self.folder / "in.json").write_text(json.dumps({"names": ["RightArm", "Head"]}))
        self.assertEqual(self.imported(random.normal(size=(4, 2, 4)))[1]["names"], ["Head", "RightArm"])

    def test_a_half_turn_or_an_unclear_set_of_joints_is_named(self):
        for clip, joint in (("Nod", "Head"), ("Bow", "Spine")):
            np.save(self.folder / "in.npy", np.array([[[0.0, 0, 0, 1]], [[1, 0, 0, 0]]]))
            (self.folder / "in.json").write_text(json.dumps({"names": [joint]}))
            source = MODEL if clip == "Nod" else "Nod.glb"
            self.run_program("import", source, "in.npy", clip + ".glb", "--clip", clip, "--rotation-error", "0.001")
        words = ("export", "Bow.glb", "out.npy", "--clip", "Nod")
        self.assertIn("half a turn", self.run_program(*words))
        self.assertEqual(self.run_program(*words, "--format", "quaternion"), "")
        (self.folder / "in.json").unlink()
        self.assertIn("several different sets", self.run_program("import", "Bow.glb", "in.npy", "x.glb", "--clip", "X", status=1))

    def test_refusals_name_the_cause(self):
        good = six_d(np.broadcast_to(np.eye(3), (5, 15, 3, 3)))
        self.assertIn("in.npy: its shape is (5, 90)", self.refusal(good.reshape(5, 90)))
        self.assertIn("its shape is (0, 15, 6)", self.refusal(good[:0]))
        self.assertIn("it has 14 joints, and the model's clips and skins have 15", self.refusal(good[:, 1:]))
        self.assertIn('its dtype is "<i8"', self.refusal(good.astype("<i8")))
        self.assertIn("Python objects", self.refusal({"motion": good}))
        self.assertIn("a reflection", self.refusal(np.broadcast_to(-np.eye(3), (5, 15, 3, 3))))
        for axes in ([1, 0, 0, 2, 0, 0], [0, 0, 0, 0, 1, 0], [1, 0, np.nan, 0, 1, 0]):
            bad = good.copy()
            bad[3, 2] = axes
            self.assertIn('frame 3, joint 2 (node "Head") is degenerate', self.refusal(bad))
        for sidecar, words in (({"times": [0, 1]}, "/times: must be a list"), ({"rows": 1}, "/rows"), ([], "must be an object")):
            (self.folder / "in.json").write_text(json.dumps(sidecar))
            self.assertIn("in.json: " + words, self.refusal(good))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
