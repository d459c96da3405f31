"""A policy's network, loaded and held against its manifest and its robot."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.errors import unknown_name
from quadrille.geometry import Array
from quadrille.limits import limits
from quadrille.motion.policy.manifest import JOINTS, Manifest
from quadrille.world.document import Document
from quadrille.world.schema import validate


class Policy:
    """A manifest with its network. Making one raises InputError at the first mismatch."""

    def __init__(self, path: Path) -> None:
        self._document = document = Document(path)
        self.manifest = manifest = validate(document, Manifest)
        if manifest.rate > (fastest := 1 / limits().rates.control):
            raise document.error(f"rate: control runs at {fastest:g} Hz, and no faster.", "rate")
        network = document.file(manifest.onnx, "onnx")
        try:
            self._session = _session(network, network.stat().st_mtime_ns)
        except ImportError:
            cause = 'a policy needs onnxruntime. Install it, or Quadrille\'s extra "policy".'
            raise document.error(cause, "onnx") from None
        except Exception as error:  # its errors have no base class of their own
            raise document.error(f"{manifest.onnx} cannot be loaded: {error}", "onnx") from None
        self._check_network()

    def action(self, observation: Array) -> Array:
        """The network's output, in the manifest's order of joints."""
        given = {self._input: observation.astype(np.float32).reshape(self._shape)}
        return np.asarray(self._session.run(None, given)[0], float).ravel()

    def check_robot(self, model: RobotModel) -> None:
        for index, (name, angle) in enumerate(
            zip(self.manifest.joints, self.manifest.default_pose, strict=True)
        ):
            if name not in model.joint_names:
                cause = unknown_name("joint", name, model.joint_names)
                raise self._document.error(f"{model.name}'s legs have {cause}", "joints", index)
            joint = model.joint_names.index(name)
            low, high = model.lower_limits[joint], model.upper_limits[joint]
            if not low <= angle <= high:
                raise self._document.error(
                    f"default_pose: {name} is at {angle:g} rad, and {model.name}'s goes from "
                    f"{low:.2f} to {high:.2f}. Check the order of the joints, and their signs.",
                    *("default_pose", index),
                )

    def _check_network(self) -> None:
        manifest, inputs, error = self.manifest, self._session.get_inputs(), self._document.error
        if len(inputs) != 1 or inputs[0].type != "tensor(float)":
            found = ", ".join(f"{each.name} of {each.type}" for each in inputs)
            raise error(f"{manifest.onnx} must take one tensor(float), and takes {found}.", "onnx")
        self._input = inputs[0].name
        self._shape = [size if isinstance(size, int) else 1 for size in inputs[0].shape]
        wanted, given = int(np.prod(self._shape)), manifest.frame_size * manifest.history
        if wanted != given:
            terms = " + ".join(f"{item.term} {item.term.size}" for item in manifest.observation)
            times, rest = divmod(wanted, manifest.frame_size)
            hint = "" if rest else f" Try history: {times}."
            raise error(
                f"{manifest.onnx} takes {wanted} numbers, and the observation has {given}: "
                f"({terms}) times a history of {manifest.history}.{hint}",
                "observation",
            )
        if (count := len(self.action(np.zeros(given)))) != JOINTS:
            raise error(f"{manifest.onnx} gives {count} actions, not {JOINTS}.", "onnx")


@functools.lru_cache(maxsize=16)
def _session(network: Path, written: int) -> Any:
    """The loaded network, which the checks and every robot share until it is `written` anew."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])


def load_policy(path: Path, model: RobotModel) -> Policy:
    """The policy, checked against that robot. Raises InputError, with the manifest's line."""
    policy = Policy(path)
    policy.check_robot(model)
    return policy
