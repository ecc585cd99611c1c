"""Help > Save a camera report."""

from collections.abc import Iterable
from pathlib import Path

from PyQt6.QtCore import QStandardPaths
from PyQt6.QtWidgets import QFileDialog, QMessageBox, QWidget

from tabletop_ar.gui.common.jobs import Progress, with_progress
from tabletop_ar.gui.common.messages import message_box, opened
from tabletop_ar.live.cameras.camera_runner import CameraRunner
from tabletop_ar.vision.sources.report import sample_camera, write_camera_report


def save_camera_report(parent: QWidget, runners: Iterable[CameraRunner]) -> None:
    """Ask where to save a report on the game's cameras, and write it. Tracking goes on meanwhile."""
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    suggested = str(Path(folder, "Camera report.zip"))
    if not (
        chosen := QFileDialog.getSaveFileName(parent, "Save a camera report", suggested, "Zip (*.zip)")[0]
    ):
        return
    path, cameras = Path(chosen if chosen.lower().endswith(".zip") else f"{chosen}.zip"), list(runners)

    def write(progress: Progress) -> int:
        samples = []
        for runner in cameras:
            samples.append(sample_camera(runner.feed))
            progress(len(samples) / len(cameras))
        write_camera_report(path, samples)
        return sum(len(sample.frames) for sample in samples)

    def tell(frames: int) -> None:
        text = f"Saved as {path}\n\nIt holds no passwords, and has been sent nowhere."
        if frames:
            text += " It has a few of the camera's pictures, so see who is in them before you send it."
        opened(message_box(parent, text, QMessageBox.Icon.Information))

    with_progress(parent, "Watching the cameras…", write, tell)
