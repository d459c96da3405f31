"""The checksum without which a Go2 ignores a joint command."""

from __future__ import annotations

import struct
import zlib

import numpy as np

from quadrille_go2.wire import LowCmd

# It is taken over the C struct, whose padding differs from that of the bytes on the wire.
HEAD, MOTOR, TAIL = (
    struct.Struct(layout) for layout in ("<2sBB4IHxx", "<Bxxx5f3I", "<B3s40s12s2sBxI")
)
MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def checksum(command: LowCmd) -> int:
    """CRC-32/MPEG-2 of each word from its top bit down, which is zlib's CRC seen in a mirror."""
    words = np.frombuffer(_struct_before_crc(command), "<u4").astype(">u4").tobytes()
    mirrored = zlib.crc32(words.translate(MIRRORED)) ^ 0xFFFFFFFF
    return int.from_bytes(mirrored.to_bytes(4, "little").translate(MIRRORED), "big")


def _struct_before_crc(c: LowCmd) -> bytes:
    head = HEAD.pack(bytes(c.head), c.level_flag, c.frame_reserve, *c.sn, *c.version, c.bandwidth)
    motors = (MOTOR.pack(m.mode, m.q, m.dq, m.tau, m.kp, m.kd, *m.reserve) for m in c.motor_cmd)
    arrays = map(bytes, (c.bms_cmd.reserve, c.wireless_remote, c.led, c.fan))
    return b"".join((head, *motors, TAIL.pack(c.bms_cmd.off, *arrays, c.gpio, c.reserve)))
