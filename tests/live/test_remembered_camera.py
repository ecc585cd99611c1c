import pytest

from tabletop_ar.vision.sources.source import without_password


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("rtsp://admin:s3c@ret@127.0.0.1:554/live", "rtsp://127.0.0.1:554/live"),
        ("http://127.0.0.1/video?user=me&pwd=secret", "http://127.0.0.1/video?user=me"),
        ("http://127.0.0.1/?Password=secret&action=stream", "http://127.0.0.1/?action=stream"),
        ("http://127.0.0.1:8080/?action=stream", "http://127.0.0.1:8080/?action=stream"),
        ("Webcam @ table", "Webcam @ table"),
    ],
)
def test_an_address_is_remembered_without_its_password(typed, kept):
    assert without_password(typed) == kept
