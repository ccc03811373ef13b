from typing import cast

from detector.results import Outcome, Result
from smokeweb.events.models import Run
from smokeweb.uploads.models import State, Upload
from smokeweb.uploads.transfer import Conflict


def result_of(upload: Upload) -> Result:
    """The same that `smokeweb detect` gives for the file."""
    if upload.state != State.DONE:
        raise Conflict(f"There is no result: the upload is {upload.state}. {upload.error}".strip())
    run = Run.objects.filter(recording__upload=upload).latest("created_at")
    return Result(
        source=upload.name,
        detector=run.detector,
        model=run.model,
        seconds=run.seconds,
        frames=run.frames,
        outcome=cast(Outcome, run.outcome),
        unjudged=run.spans,
        events=[event.as_result() for event in run.events.order_by("number")],
    )
