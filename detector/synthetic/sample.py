"""A rendered yard in which a fire starts, for people with no footage at hand."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from detector.blocks import Image
from detector.encoding import Mp4Writer
from detector.synthetic.plume import Plume, fractal_noise

WIDTH, HEIGHT = 640, 360
HORIZON = 150
FPS = 15
SECONDS = 16
FIRE = Plume(
    x=0.4, y=0.84, length=1.0, source_width=0.03, spread=0.24, lean=0.4, thickness=4,
    billows_per_s=1.6, onset_s=3,
)  # fmt: skip


def write_sample(path: Path, plumes: Sequence[Plume] = (FIRE,), seconds: float = SECONDS) -> None:
    with Mp4Writer(path, FPS) as writer:
        for picture in sample_pictures(plumes, seconds):
            writer.write(picture)


def sample_pictures(plumes: Sequence[Plume], seconds: float) -> Iterator[Image]:
    yard = _yard()
    for index in range(round(seconds * FPS)):
        picture = yard.copy()
        for plume in plumes:
            picture, _ = plume.draw(picture, index / FPS)
        caption = f"SYNTHETIC SAMPLE  {index / FPS:04.1f} s"
        cv2.rectangle(picture, (0, HEIGHT - 22), (228, HEIGHT), (0, 0, 0), -1)
        cv2.putText(picture, caption, (6, HEIGHT - 7), 0, 0.48, (255, 255, 255), 1, cv2.LINE_AA)
        yield picture


def _yard() -> Image:
    rng = np.random.default_rng(0)
    depth = np.linspace(0, 1, HEIGHT)[:, None, None]
    sky = np.array([96, 146, 208]) + depth * np.array([230, 160, 50])
    picture = np.broadcast_to(sky.clip(0, 255), (HEIGHT, WIDTH, 3)).astype(np.uint8, order="C")
    picture[HORIZON:] = 92, 104, 58
    for _ in range(900):
        crown = int(rng.integers(WIDTH)), int(HORIZON + 6 - abs(rng.normal(0, 20)))
        cv2.circle(picture, crown, int(rng.integers(3, 9)), _shade((44, 72, 38), rng), -1)
    cv2.fillPoly(
        picture, [np.array([(60, 205), (600, 205), (760, 360), (-120, 360)])], (112, 92, 70)
    )
    _shed(picture, 400, 130, 200, 85, (142, 62, 46))
    _shed(picture, 30, 158, 130, 55, (48, 88, 126))
    for _ in range(500):
        across, up = rng.normal(0, 34), rng.uniform(0, 1)
        centre = FIRE.x * WIDTH + across, FIRE.y * HEIGHT + 22 - up * max(0, 34 - abs(across) / 2.5)
        scrap = cv2.boxPoints((centre, tuple(rng.uniform(3, 16, 2)), rng.uniform(0, 180)))
        cv2.fillPoly(picture, [np.array(scrap, np.int32)], _shade((74, 58, 48), rng), cv2.LINE_AA)
    texture = 1 + 0.06 * cv2.resize(fractal_noise(99), (WIDTH, HEIGHT))
    texture += rng.normal(0, 0.06, (HEIGHT, WIDTH))
    texture[: HORIZON - 45] = 1
    return np.asarray((picture * texture[..., None]).clip(0, 255), np.uint8)


def _shed(picture: Image, x: int, y: int, width: int, height: int, wall: Sequence[int]) -> None:
    cv2.rectangle(picture, (x, y), (x + width, y + height), wall, -1)
    for rib in range(x, x + width, 7):
        cv2.line(picture, (rib, y), (rib, y + height), [level * 0.75 for level in wall])
    door = x + width // 3
    cv2.rectangle(
        picture, (door, y + height // 3), (door + width // 4, y + height), (28, 26, 26), -1
    )
    roof = [(x - 8, y), (x + 14, y - 20), (x + width - 14, y - 20), (x + width + 8, y)]
    cv2.fillPoly(picture, [np.array(roof)], (66, 62, 64), cv2.LINE_AA)


def _shade(colour: tuple[int, int, int], rng: np.random.Generator) -> list[float]:
    return list(np.array(colour) * rng.uniform(0.5, 1.6) * rng.uniform(0.9, 1.1, 3))
