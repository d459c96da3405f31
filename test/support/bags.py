"""Reads run.mcap with `mcap_ros2`, which shares no code with the product's serialiser."""

from collections import defaultdict

import numpy as np
from mcap.reader import make_reader
from mcap_ros2.decoder import DecoderFactory


def decoded(folder, topics=None):
    """By topic, the pairs of time and message."""
    messages = defaultdict(list)
    with (folder / "run.mcap").open("rb") as file:
        reader = make_reader(file, validate_crcs=True, decoder_factories=[DecoderFactory()])
        for _, channel, raw, message in reader.iter_decoded_messages(topics):
            messages[channel.topic].append((raw.log_time / 1e9, message))
    return dict(messages)


def joint_tracks(folder, robot):
    """The times (n,), and by joint name the positions (n,)."""
    topic = f"/{robot}/joint_states"
    times, states = zip(*decoded(folder, [topic])[topic], strict=True)
    positions = np.array([state.position for state in states])
    return np.array(times), dict(zip(states[0].name, positions.T, strict=True))
