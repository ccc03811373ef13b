"""What is drawn over clear footage, so that stage two meets more smoke than was ever filmed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
from numpy.random import Generator

from detector.blocks import Image
from detector.synthetic.plume import Plume
from detector.synthetic.smoke import Smoke, log_uniform, random_haze, random_plume

KINDS = FAR, NEAR, HAZE, DECOY = "far plume", "near plume", "haze", "decoy"
FAR_LENGTHS, NEAR_LENGTHS = (0.07, 0.3), (0.3, 1.2)
FEWEST_LOOKS = 8


@dataclass(frozen=True)
class Decoy:
    """Something solid that moves as a plume does, so that being drawn in is no sign of smoke."""

    shape: Plume

    def draw(self, picture: Image, time_s: float) -> tuple[Image, Image]:
        opacity = (self.shape.draw(picture, time_s)[1] * 12 - 2).clip(0, 1)
        return cv2.blendLinear(cv2.flip(picture, -1), picture, opacity, 1 - opacity), opacity


def random_stagings(times_s: Sequence[float], rng: Generator) -> Iterator[tuple[str, Smoke]]:
    """A far plume, and one thing more. Their pace suits looks at these times."""
    if len(times_s) < FEWEST_LOOKS:
        return
    seconds, onset_s = times_s[-1] - times_s[0], times_s[len(times_s) // 3]

    def plume(lengths: tuple[float, float], billows: tuple[float, float]) -> Plume:
        is_old = rng.random() < 0.3
        pace = log_uniform(rng, *billows) / seconds
        return replace(
            random_plume(rng, lengths, (0.5, 5)),
            billows_per_s=pace / (4 if is_old else 1),
            onset_s=onset_s - is_old * 100 * seconds,
        )

    yield FAR, plume(FAR_LENGTHS, (3, 12))
    if (kind := str(rng.choice([NEAR, HAZE, DECOY], p=[0.35, 0.35, 0.3]))) == HAZE:
        pace = log_uniform(rng, 0.6, 4) / seconds
        yield kind, replace(random_haze(rng), thickness_per_s=pace, onset_s=onset_s)
    else:
        near = plume(NEAR_LENGTHS, (5, 14))
        yield kind, near if kind == NEAR else Decoy(near)
