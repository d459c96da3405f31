"""Reads the depth images that Gazebo publishes, with its own `gz topic`."""

import base64
import contextlib
import json
import os
import queue
import signal
import subprocess
import threading

import numpy as np

from quadrille.stage.depth.rendering import gazebo_command, image_topic
from quadrille.stage.gazebo.server import gazebo_environment


@contextlib.contextmanager
def rendering_gazebo(world_file, robot):
    """Starts it, and gives a receiver of that robot's images."""
    options = {"env": os.environ | gazebo_environment(), "start_new_session": True}
    echo = ["gz", "topic", "--echo", "--json-output", "--topic", image_topic(robot)]
    gazebo = subprocess.Popen(gazebo_command(world_file), **options)
    reader = subprocess.Popen(echo, stdout=subprocess.PIPE, **options)
    lines = queue.Queue()
    pump = threading.Thread(target=lambda: [lines.put(line) for line in reader.stdout])
    pump.start()

    def receive(_robot, time, patience):
        with contextlib.suppress(queue.Empty):
            while True:
                image = json.loads(lines.get(timeout=patience))
                stamp = image["header"]["stamp"]
                if abs(int(stamp.get("sec", 0)) + stamp.get("nsec", 0) / 1e9 - time) < 1e-3:
                    assert image["pixelFormatType"] == "R_FLOAT32"
                    data = np.frombuffer(base64.b64decode(image["data"]), np.float32)
                    return data.reshape(image["height"], image["width"])
        return None

    try:
        yield receive
    finally:
        for process in (reader, gazebo):
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        pump.join()
        reader.stdout.close()
