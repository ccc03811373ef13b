from django.db import models


class Kind(models.TextChoices):
    STREAM = "stream", "Stream (RTSP, MJPEG or HLS)"
    SNAPSHOT = "snapshot", "Snapshots"
    DEMO = "demo", "Demo (synthetic)"


class FaultKind(models.TextChoices):
    """The detector's troubles, and the three that only the server can know of."""

    OFFLINE = "offline", "Offline"
    WRONG_PASSWORD = "wrong_password", "Wrong password"
    DAMAGED = "damaged", "Unusable video"
    BEHIND = "behind", "Analysis behind"
    FROZEN = "frozen", "Frozen"
    TOO_DARK = "too_dark", "Too dark"
    COVERED = "covered", "Covered"
    BLURRED = "blurred", "Blurred"
    MOVED = "view_moved", "View moved"
    NO_WORKER = "no_worker", "No worker"
    GAP = "gap", "Gap: server down"
    PAUSED = "paused", "Paused"


NO_ROOM = "The workers have too little capacity for this camera. Add a worker, or raise --cameras."
ADVICE: dict[str, str] = {
    FaultKind.DAMAGED: "The stream arrives, but too damaged or unsteady to judge.",
    FaultKind.BEHIND: "Frames are skipped for want of CPU. Use substreams, or fewer cameras.",
    FaultKind.FROZEN: "The picture does not change. If it is a snapshot, poll it less often.",
    FaultKind.TOO_DARK: "Smoke cannot be seen in this light.",
    FaultKind.COVERED: "The view is hidden: by something on the lens, by fog, or by thick smoke.",
    FaultKind.BLURRED: "The picture has lost its focus, or the lens is wet or dirty.",
    FaultKind.MOVED: "The view is not the usual one. Ignored areas are off until it returns, "
    "or until they are saved again.",
    FaultKind.NO_WORKER: "Nothing is analysing this camera.",
}
