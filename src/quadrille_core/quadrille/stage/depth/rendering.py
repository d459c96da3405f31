"""Has Gazebo render the depth frames, in a world of its own that only mirrors the stage.

The physics holds only dynamic robots and what is near them, so its cameras would see too little.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy import ndimage

from quadrille.body.model import RobotModel
from quadrille.geometry import Array
from quadrille.limits import limits
from quadrille.messages.sensing import Gaze
from quadrille.perception.settings import sensing_settings
from quadrille.spatial import angles_of, split_pose
from quadrille.stage.depth.scene import pose_of, robot_solids, size_of
from quadrille.stage.gazebo.errors import PhysicsError
from quadrille.stage.gazebo.sdf import document, lockstep_systems, spaced
from quadrille.stage.gazebo.server import SOCKET_FILE, WORLD_FILE, GazeboServer, find_plugin
from quadrille.stage.gazebo.settings import gazebo_settings
from quadrille.stage.gazebo.solids import solids_of
from quadrille.stage.gazebo.wire import State, Wire
from quadrille.world.objects import Kind, Thing, shape_of
from quadrille.world.scenario import Site

Receiver = Callable[[str, float, float], "Array | None"]  # robot, stamp and patience to its image

OPTICAL_FRAME = "depth_optical"
STARTING_PATIENCE = 1.0  # s of wall time for a frame, until the first has come
MOST_SILENCE = 90.0  # s of wall time
EDGE = 0.15  # share by which neighbouring pixels' depths differ across an object's edge


def image_topic(robot: str) -> str:
    """The topic of a robot's depth image, in Gazebo and in ROS alike."""
    return f"/{robot}/depth/image"


def info_topic(robot: str) -> str:
    return f"/{robot}/depth/camera_info"


def optical_frame(robot: str) -> str:
    return f"{robot}/{OPTICAL_FRAME}"


def bridge_config(robots: Iterable[str]) -> list[dict[str, str]]:
    """The entries of ros_gz_bridge's `config_file`, for these robots' depth cameras."""
    return [
        {
            "topic_name": topic,
            "ros_type_name": f"sensor_msgs/msg/{kind}",
            "gz_type_name": f"gz.msgs.{kind}",
            "direction": "GZ_TO_ROS",
        }
        for robot in robots
        for topic, kind in ((image_topic(robot), "Image"), (info_topic(robot), "CameraInfo"))
    ]


def write_world(world: Site, seed: int, folder: Path) -> Path:
    """Writes the world for a GazeboRenderer on the same folder. One step is one frame."""
    scenery = (
        _visual(number, (*solid.centre, 0.0, solid.pitch, solid.yaw), solid.size, False)
        for number, solid in enumerate(solids_of(world, seed))
    )
    socket, patience = folder.resolve() / SOCKET_FILE, gazebo_settings().start_timeout
    text = (
        '<world name="depth"><gravity>0 0 0</gravity>'
        f'<physics name="frames" type="dart"><max_step_size>{limits().rates.frame}</max_step_size>'
        "<real_time_factor>0</real_time_factor></physics>"
        f"{lockstep_systems(find_plugin(), socket, patience)}"
        '<plugin filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors">'
        "<render_engine>ogre2</render_engine></plugin>"
        f'<model name="site"><static>true</static><link name="solids">{"".join(scenery)}</link>'
        "</model></world>"
    )
    (folder / WORLD_FILE).write_text(document(text), encoding="utf-8")
    return folder / WORLD_FILE


def gazebo_command(world_file: Path) -> list[str]:
    return ["gz", "sim", "-s", "-r", "--headless-rendering", str(world_file)]


class GazeboRenderer:
    """The Renderer that takes depth frames with Gazebo's cameras.

    Gazebo's clock keeps the stage's time, so an image's stamp says which frame it shows.
    """

    def __init__(
        self,
        folder: Path,
        models: Mapping[str, RobotModel],
        things: Callable[[], Iterable[Thing]],
        receive: Receiver,
    ) -> None:
        self._models, self._things, self._receive = models, things, receive
        self._server = GazeboServer(folder)
        self._wire = Wire(self._server)
        self._bodies: dict[tuple[str, ...], int] = {}
        self._steps, self._silence = 0, 0.0
        self._working: set[str] = set()

    def close(self) -> None:
        self._server.close()

    def show(self, now: float, trunks: Mapping[str, Array], eyes: Mapping[str, Array]) -> None:
        for name, model in self._models.items():
            self._place(("eye", name), eyes[name], _camera, name)
            self._place(("robot", name), trunks[name], _robot, model)
        for thing in self._things():
            self._place(("thing", thing.name), thing.pose, _thing, thing)
        if (steps := round(now / limits().rates.frame) - self._steps) > 0:
            self._wire.step(steps)
            self._steps += steps

    def depths(self, robot: str, gaze: Gaze) -> Array | None:
        patience = (
            gazebo_settings().step_timeout / 6 if robot in self._working else STARTING_PATIENCE
        )
        image = self._receive(robot, self._steps * limits().rates.frame, patience)
        self._silence = self._silence + patience if image is None else 0
        if self._silence > MOST_SILENCE:
            raise PhysicsError(
                f"no depth image comes on {image_topic(robot)}. Check that ros_gz_bridge runs, and "
                "that Gazebo can render: it needs a GPU or Mesa's EGL."
            )
        if image is None:
            return None
        self._working.add(robot)
        return resampled(image, gaze)

    def _place(
        self, key: tuple[str, ...], pose: Array, describe: Callable[..., str], *about: object
    ) -> None:
        (position, rotation), still = map(np.array, split_pose(pose)), np.zeros(3)
        state = State(position, rotation, still, still, np.empty(0), np.empty(0))
        if key in self._bodies:
            self._wire.set_state(self._bodies[key], state)
        else:
            link = f'<link name="body">{describe(*about)}</link>'
            model = f'<model name="{key[0]}_{len(self._bodies)}">{link}</model>'
            self._bodies[key] = self._wire.add(document(model), state)


def resampled(image: Array, gaze: Gaze) -> Array:
    """The gaze's pixels. On a plane the inverse of depth is linear; across an edge nothing is."""
    sensor = sensing_settings().sensor
    depths = np.nan_to_num(image.astype(float), nan=1e9, posinf=1e9, neginf=sensor.near)
    inverse = 1 / np.maximum(depths, sensor.near)
    focal = image.shape[1] / 2 / math.tan(sensor.horizontal_fov / 2)
    axes = [
        (pixels - 1) / 2
        + focal * math.tan(fov / 2) / gaze.zoom * ((2 * np.arange(count) + 1) / count - 1)
        for pixels, count, fov in zip(
            image.shape,
            (gaze.rows, gaze.columns),
            (sensor.vertical_fov, sensor.horizontal_fov),
            strict=True,
        )
    ]
    places = np.meshgrid(*axes, indexing="ij")
    nearest, between = (
        ndimage.map_coordinates(inverse, places, order=k, mode="nearest") for k in (0, 1)
    )
    # The Laplacian misses a pixel that meets an edge only at its corner, which would be blended.
    bend = ndimage.maximum_filter(np.abs(ndimage.laplace(inverse, mode="nearest")), size=3)
    edge = ndimage.map_coordinates(bend, places, order=0, mode="nearest") > EDGE * nearest
    return np.asarray(1 / np.where(edge, nearest, between))


def _camera(robot: str) -> str:
    sensor = sensing_settings().sensor
    shape = math.tan(sensor.vertical_fov / 2) / math.tan(sensor.horizontal_fov / 2)
    return (
        f'<sensor name="depth" type="depth_camera"><topic>{image_topic(robot)}</topic>'
        f"<always_on>true</always_on><update_rate>{1 / limits().rates.frame}</update_rate>"
        f"<camera><camera_info_topic>{info_topic(robot)}</camera_info_topic>"
        f"<optical_frame_id>{optical_frame(robot)}</optical_frame_id>"
        f"<horizontal_fov>{sensor.horizontal_fov}</horizontal_fov><image>"
        f"<width>{sensor.rendered_columns}</width>"
        f"<height>{math.ceil(sensor.rendered_columns * shape)}</height><format>R_FLOAT32</format>"
        f"</image><clip><near>{sensor.near}</near><far>{sensor.range}</far></clip>"
        "</camera></sensor>"
    )


def _robot(model: RobotModel) -> str:
    return "".join(
        _visual(number, _pose(pose_of(row)), size_of(row), False)
        for number, row in enumerate(robot_solids(model))
    )


def _thing(thing: Thing) -> str:
    return "".join(
        _visual(number, _pose(part.pose), part.size, thing.kind is Kind.BALL)
        for number, part in enumerate(shape_of(thing.kind, thing.size))
    )


def _pose(matrix: Array) -> tuple[float, ...]:
    return (*matrix[:3, 3], *angles_of(matrix))


def _visual(number: int, pose: Iterable[float], size: Sequence[float], ball: bool) -> str:
    shape = (
        f"<sphere><radius>{size[0] / 2}</radius></sphere>"
        if ball
        else f"<box><size>{spaced(size)}</size></box>"
    )
    return (
        f'<visual name="solid_{number}"><pose>{spaced(pose)}</pose><geometry>{shape}</geometry>'
        "</visual>"
    )
