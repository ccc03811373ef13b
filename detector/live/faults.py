from enum import StrEnum

from detector.errors import InputError


class Trouble(StrEnum):
    """What can be wrong with a camera's feed or its picture."""

    OFFLINE = "offline"
    WRONG_PASSWORD = "wrong_password"
    DAMAGED = "damaged"
    BEHIND = "behind"
    FROZEN = "frozen"
    TOO_DARK = "too_dark"
    COVERED = "covered"
    BLURRED = "blurred"
    MOVED = "view_moved"


class FeedError(InputError):
    """Its words are always our own: those of FFmpeg and httpx quote the address and password."""

    trouble = Trouble.OFFLINE


class LoginRefused(FeedError):
    trouble = Trouble.WRONG_PASSWORD

    def __init__(self, message: str = "The camera refused the user name or password.") -> None:
        super().__init__(message)


class Untrusted(FeedError):
    def __init__(self, message: str = "The camera's certificate is not trusted.") -> None:
        super().__init__(message)


REFUSED = "The connection was refused. Check the port, and that the camera is on."
NO_ANSWER = "The camera does not answer."
UNREACHABLE = "The camera cannot be reached. Check its host name and the network."
NOT_FOUND = "The camera answers, but has nothing at this path."
ENDED = "The camera closed the stream."
NOT_VIDEO = "What the camera sends is not video."
