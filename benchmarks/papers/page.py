"""An experiment's page in the docs: its method, tables and plot."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import matplotlib
from matplotlib.figure import Figure


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"


def figure() -> Figure:
    return Figure((7, 4), layout="constrained")


@dataclass(frozen=True)
class Page:
    title: str
    parts: Sequence[str]
    plot: Figure | None = None

    def write(self, folder: Path, name: str) -> str:
        folder.mkdir(parents=True, exist_ok=True)
        parts = [f"# {self.title}", f"`make experiment NAME={name}` writes this page."]
        parts += [dedent(part).strip() for part in self.parts]
        if self.plot:
            with matplotlib.rc_context({"svg.hashsalt": name, "svg.fonttype": "none"}):
                self.plot.savefig(folder / f"{name}.svg", metadata={"Date": None, "Creator": None})
            parts.append(f"![{self.title}, as a plot]({name}.svg)")
        (folder / f"{name}.md").write_text(text := "\n\n".join(parts) + "\n", encoding="utf-8")
        return text
