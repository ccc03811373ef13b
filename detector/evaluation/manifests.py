"""Reads manifests: one JSON object a line, each a labelled clip, sequence or still."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from detector.errors import InputError
from detector.evaluation import FOLDS
from detector.results import Box
from detector.sources.folders import PICTURE_SUFFIXES, pictures_below, videos_in

FOLDERS: dict[str, Literal["smoke", "none"]] = {"smoke": "smoke", "non": "none"}


def _in_picture(box: Box) -> Box:
    if not (-0.01 <= box.x0 <= box.x1 <= 1.01 and -0.01 <= box.y0 <= box.y1 <= 1.01):
        raise ValueError("a box is [x0, y0, x1, y1] in fractions of the picture, from 0 to 1")
    return box


def _in_order(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] > span[1]:
        raise ValueError("a span is [start, end] in seconds, and cannot end before it starts")
    return span


FractionBox = Annotated[Box, AfterValidator(_in_picture)]


class Row(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    file: Path
    label: Literal["smoke", "none"]
    scene: str | None = None
    fold: int | None = None
    scored: bool = True
    kind: str | None = None
    smoke: list[Annotated[tuple[float, float], AfterValidator(_in_order)]] = []
    region: FractionBox | None = None
    interval_s: float | None = Field(default=None, gt=0)
    mask: Path | None = None
    boxes: list[FractionBox] = []
    rest_is_clear: bool = False
    is_patch: bool = False

    @model_validator(mode="after")
    def _clear_rows_hold_no_smoke(self) -> Self:
        if self.label == "none" and self.smoke:
            raise ValueError('the label is "none", but the row has smoke spans')
        return self

    @property
    def is_still(self) -> bool:
        return self.file.suffix.lower() in PICTURE_SUFFIXES

    @property
    def group(self) -> str:
        """The scene, where a row that names none is a scene of its own."""
        return self.scene or str(self.file)

    @property
    def smoke_spans(self) -> list[tuple[float, float]]:
        """A smoke row that gives no spans has smoke throughout."""
        return self.smoke or ([(0, float("inf"))] if self.label == "smoke" else [])

    @property
    def has_onset(self) -> bool:
        return bool(self.smoke) and min(self.smoke)[0] > 0

    @property
    def smoke_region(self) -> Box:
        return self.region or Box(0, 0, 1, 1)


def read_manifest(path: Path) -> list[Row]:
    """The manifest's rows, with their paths made relative to its folder."""
    if path.is_dir():
        return _sorted_into_folders(path)
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    rows = [_parse(line, path, number) for number, line in enumerate(lines, 1) if line.strip()]
    if not rows:
        raise InputError(f"{path} has no rows.")
    return rows


def _sorted_into_folders(root: Path) -> list[Row]:
    """Each clip is a scene, unless it shares a subfolder with others. Pictures are patches."""
    rows = []
    for name, label in FOLDERS.items():
        folder, folds = root / name, dict[str, int]()
        for clip in videos_in(folder):
            scene = f"{name}/{clip.relative_to(folder).parts[0]}"
            fold = folds.setdefault(scene, len(folds) % FOLDS)
            rows.append(Row(file=clip, label=label, scene=scene, fold=fold))
        rows += [Row(file=patch, label=label, is_patch=True) for patch in pictures_below(folder)]
    if not rows:
        raise InputError(f"{root} has no clip or picture in a folder named smoke or non.")
    return rows


def _parse(line: str, manifest: Path, number: int) -> Row:
    try:
        row = Row.model_validate_json(line)
    except ValidationError as error:
        first = error.errors()[0]
        field = "".join(f"{name}: " for name in first["loc"][:1])
        raise InputError(f"{manifest}, line {number}: {field}{first['msg']}") from error
    paths = {"file": row.file, "mask": row.mask}
    located = {name: manifest.parent / str(p).replace("\\", "/") for name, p in paths.items() if p}
    return row.model_copy(update=located)
