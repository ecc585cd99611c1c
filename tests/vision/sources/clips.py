"""Small video files."""

from fractions import Fraction

import av

from tests.vision.stream_server import jpeg


def motion_jpeg(path, pictures, size, rate=10):
    """As a webcam's stream saved to disk. A picture may be raw bytes."""
    with av.open(str(path), "w") as file:
        stream = file.add_stream("mjpeg", rate, width=size[0], height=size[1], pix_fmt="yuvj420p")
        for index, picture in enumerate(pictures):
            packet = av.Packet(jpeg(picture))
            packet.stream, packet.pts, packet.dts = stream, index, index
            file.mux(packet)
    return path


def phone_video(path, pictures, milliseconds, turn):
    """H.264 at a variable rate, with a note that it is to be shown turned so many degrees anticlockwise."""
    with av.open(str(path), "w") as file:
        stream = file.add_stream("libx264", 30, {"preset": "ultrafast", "crf": "14"})
        stream.codec_context.height, stream.codec_context.width = pictures[0].shape[:2]
        stream.codec_context.time_base = Fraction(1, 1000)
        stream.set_display_rotation(turn)
        for picture, stamp in zip(pictures, milliseconds, strict=True):
            frame = av.VideoFrame.from_ndarray(picture, format="bgr24")
            frame.pts, frame.time_base = stamp, Fraction(1, 1000)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def h264(path, pictures, rate=30, quantiser=23):
    """As a phone or a network camera would send them: one whole frame, then changes."""
    with av.open(str(path), "w") as file:
        stream = file.add_stream("libx264", rate, {"tune": "zerolatency", "qp": str(quantiser), "g": "9999"})
        stream.codec_context.height, stream.codec_context.width = pictures[0].shape[:2]
        for picture in pictures:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="bgr24")))
        file.mux(stream.encode())
    return path
