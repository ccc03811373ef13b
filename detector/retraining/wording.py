"""A retraining's report, in plain words."""

from collections.abc import Iterator, Sized

from detector.retraining.cases import Labels
from detector.retraining.gate import Changes
from detector.retraining.outcome import Estimate


def explain(
    changes: Changes, references: int, labels: Labels, estimate: Estimate | None
) -> list[str]:
    if not changes.is_safe:
        return [
            "Rejected, because it would miss smoke that is found now:",
            f"{', '.join(_losses(changes))}.",
            "Check that no event labelled as a false alarm shows real smoke. For a chimney or a "
            'planned burn, choose "Real but expected".',
        ]
    if not changes.is_better:
        return ["Rejected, because it would be no better than the model in use.", *_gains(changes)]
    checked = (
        _count(range(references), "reference clip"),
        f"{_count(labels.smoke, 'smoke label')} of this site",
        f"simulated smoke at {_count(labels.drills, 'place')} of false alarms",
    )
    sentences = [*_gains(changes), "It loses no smoke among {}, {}, and {}.".format(*checked)]
    if estimate and estimate.of:
        sentences.append(
            f"Trained without the newest false alarms, it quiets {estimate.quieted} of those "
            f"{estimate.of}. Expect about that on events to come."
        )
    return sentences


def _losses(changes: Changes) -> Iterator[str]:
    if changes.lost_references:
        yield _count(changes.lost_references, "reference clip")
    if changes.lost_smoke:
        yield f"{_count(changes.lost_smoke, 'event')} labelled as smoke"
    if changes.lost_drills:
        yield f"simulated smoke at {_count(changes.lost_drills, 'place')} of false alarms"


def _gains(changes: Changes) -> Iterator[str]:
    false, missed = changes.quieted + changes.still_false, changes.recovered + changes.still_missed
    if false:
        yield f"It quiets {len(changes.quieted)} of {_count(false, 'labelled false alarm')}."
    if missed:
        yield f"It finds {len(changes.recovered)} of {_count(missed, 'labelled miss', 'es')}."
    if changes.newly_false:
        yield f"It brings back {_count(changes.newly_false, 'false alarm')}."
    if not (false or missed):
        yield "The model in use already agrees with every label."


def _count(things: Sized, noun: str, plural: str = "s") -> str:
    return f"{len(things)} {noun}{'' if len(things) == 1 else plural}"
