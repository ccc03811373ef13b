"""Results in words, the same on the command line and on a page."""

from collections.abc import Sequence

from detector.results import Span

REASONS = {
    "too short": "too short to tell",
    "too dark": "too dark to see smoke",
    "blank": "the picture is blank",
    "damaged": "the video is damaged",
    "missing": "the footage is missing or cut off",
}


def clock(seconds: float) -> str:
    """0:08.2, or 1:02:08.2."""
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours, minutes = divmod(minutes, 60)
    lead = f"{hours}:{minutes:02}" if hours else str(minutes)
    return f"{lead}:{tenths / 10:04.1f}"


def headline(outcome: str, unjudged: Sequence[Span]) -> str:
    if outcome == "smoke":
        return "Smoke found"
    if outcome == "unjudged":
        longest = max(unjudged, key=lambda s: (s.reason != "missing", s.end_s - s.start_s))
        return f"Could not be judged: {REASONS[longest.reason]}"
    return "Partly judged: no smoke in the rest" if unjudged else "No smoke found"
