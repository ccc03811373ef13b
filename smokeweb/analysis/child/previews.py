from detector.events import HOLD_SCORE
from detector.evidence import FRAME_PX, VCI_PX, to_jpeg, vci_jpeg
from smokeweb.analysis.child.scores import look_scores
from smokeweb.analysis.child.vitals import Vitals
from smokeweb.analysis.messages import Preview

FAINTEST_SHOWN = 0.05


def preview(vitals: Vitals, close_up: bool, previous: Preview | None) -> Preview | None:
    """The latest picture. A snapshot that has not changed is not encoded again."""
    frame, look = vitals.frame, vitals.look
    if frame is None or vitals.frame_at is None:
        return None
    close_up = close_up and look is not None
    if previous and (previous.frame_at, bool(previous.vci_jpeg)) == (vitals.frame_at, close_up):
        return previous
    jpeg = to_jpeg(frame.fitted(FRAME_PX if close_up else VCI_PX))
    if look is None:
        return Preview(vitals.frame_at, jpeg, {}, [], None)
    scores = look_scores(look, FAINTEST_SHOWN if close_up else HOLD_SCORE)
    return Preview(
        vitals.frame_at, jpeg, scores.blocks, scores.boxes, vci_jpeg(look) if close_up else None
    )
