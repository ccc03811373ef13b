import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from smokeweb.cameras.models import Camera

ROWS = [
    ["name", "url", "username", "password", "interval", "latitude", "longitude"],
    ["Torre Peñón", "http://127.0.0.1:9/s", "admin", "pä@ss#1/%", "60", "40.5", "-3.25"],
    ["007", "rtsp://u:p@127.0.0.1:9/a", "", "", "", "", ""],
]
EXPECTED = [("007", "stream", "p", None, None), ("Torre Peñón", "snapshot", "pä@ss#1/%", 60, -3.25)]


def text(delimiter=",", end="\n", rows=ROWS):
    return "".join(delimiter.join(row) + end for row in rows)


def imported(client, site, content):
    file = SimpleUploadedFile("cameras.csv", content)
    return client.post(f"/sites/{site.pk}/cameras/import/", {"file": file})


@pytest.mark.parametrize(
    "content",
    [
        text().encode(),
        text(end="\r\n").encode("utf-8-sig"),
        text(end="\r").encode(),
        text(";", "\r\n").replace("40.5", "40,5").replace("3.25", "3,25").encode("cp1252"),
        text("\t", "\r\n").encode("utf-16"),
        ("sep=;\n" + text(";")).encode(),
        ("Cameras, north side,,\n,,,\n" + text(end=",,\n\n")).encode(),
        text(" , ").replace("name , url , username", "Name,Address,User name").encode(),
        text(rows=[[f'"{cell}"' for cell in row] for row in ROWS]).encode(),
    ],
    ids=["plain", "excel", "mac", "european", "unicode", "sep", "title", "typed", "quoted"],
)
def test_a_sheet_reads_the_same_however_it_was_saved(admin, site, content):
    assert imported(admin, site, content).status_code == 302
    cameras = Camera.objects.all()
    assert [
        (c.name, c.kind, c.address.password, c.interval_s, c.longitude) for c in cameras
    ] == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (text() + "Shed,ftp://u:SECRET@cam\n", "Line 4, url: The address must start with"),
        (text() + "007,rtsp://127.0.0.1:9\n", "Line 4, name: The site already has"),
        (text().replace("40.5", "40,5"), "Line 2 has more cells"),
        (text(";").replace(";60;", ";1.800;"), "as whole seconds"),
        (text(rows=ROWS[1:]), "No line has the headings name and url"),
        (text(rows=ROWS[:1]), "lists no cameras"),
        ("PK\x03\x04\x00\x00", "Save the sheet as CSV"),
    ],
    ids=["address", "twice", "cells", "thousands", "headless", "empty", "workbook"],
)
def test_a_mistake_names_its_line_and_adds_nothing(admin, site, content, cause):
    page = imported(admin, site, content.encode()).text
    assert (cause in page, "SECRET" in page, Camera.objects.count()) == (True, False, 0)
