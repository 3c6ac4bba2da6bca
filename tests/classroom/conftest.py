import csv
import io
import zipfile
from pathlib import Path

import pytest

from grader.classroom.intake.attempts import choose_work
from grader.classroom.intake.download import open_download
from grader.spec.load import load_spec

PROGRAMS = Path(__file__).parent / "programs"


@pytest.fixture(scope="session")
def spec():
    return load_spec(PROGRAMS / "double.yaml")


@pytest.fixture(scope="session")
def right():
    return (PROGRAMS / "double.py").read_text()


@pytest.fixture(scope="session")
def zipped():
    def pack(files):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return data.getvalue()

    return pack


@pytest.fixture
def make_download(tmp_path, zipped):
    """Write the files as a zip, or as a folder."""

    def make(files, form="zip"):
        if form == "zip":
            (tmp_path / "download.zip").write_bytes(zipped(files))
            return tmp_path / "download.zip"
        for name, content in files.items():
            path = tmp_path / "download" / name
            (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
            if not name.endswith("/"):
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "download"

    return make


@pytest.fixture
def receive(tmp_path, spec):
    """The sender, the work and the files of each hand-in, by the platform's id; and the strays."""

    def read(source, spec=spec):
        with open_download(source, spec, tmp_path / "out") as download:
            found = {h.sender.id: (h.sender, *choose_work(h, spec)) for h in download.hand_ins}
            return found, download.strays

    return read


@pytest.fixture(scope="session")
def read_csv():
    def read(path):
        with path.open(encoding="utf-8-sig", newline="") as stream:
            return {row["student"]: row for row in csv.DictReader(stream)}

    return read
