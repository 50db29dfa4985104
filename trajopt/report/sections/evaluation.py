"""The close of the paper: what the results can be trusted for, their limits, and the sources."""

from collections.abc import Iterable, Sequence

from trajopt.markup.blocks import NumberedList, References
from trajopt.markup.text import fixed, rounded
from trajopt.report.document import Document
from trajopt.report.references import REFERENCES
from trajopt.result import Result

NO_SLIP = 4.9  # m/s²; a kinematic model is usually trusted up to about half of g


def evaluate(document: Document, results: Sequence[Result], own: Iterable[str]) -> None:
    """Write the strengths that these results show, the limits, and the team's `own` paragraphs."""
    document.section("evaluation")
    if solved := [result for result in results if result.trajectory is not None]:
        document.subsection("strengths")
        entries = [document.words("strengths.verified")]
        if any(result.status == "verified" and not result.problem.moves for result in solved):
            entries.append(document.words("strengths.smooth"))
        if gaps := [one.gap.percent for one in solved if one.gap and not one.gap.is_wide]:
            key = "strengths.bound" if len(gaps) == len(solved) else "strengths.some_bounds"
            entries.append(document.words(key, count=len(gaps), percent=fixed(max(gaps), 1)))
        seconds = max(result.seconds["total"] for result in solved)
        entries.append(document.words("strengths.seconds", seconds=rounded(seconds, 2)))
        document.add(NumberedList(entries))
    peaks = [peak for r in results if (peak := r.metrics.get("peak_lateral_acceleration"))]
    document.subsection("limits")
    slip = "kinematic" if not peaks else "slip" if max(peaks) <= NO_SLIP else "slips"
    plane = "kerbs" if any(result.scenario.kerbs for result in results) else "plane"
    limits = [
        document.words(f"limits.{name}", lateral=rounded(max(peaks, default=None), 3))
        for name in (slip, plane, "errors", "local")
    ]
    document.add(NumberedList(limits))
    if own := list(own):
        document.subsection("outlook")
        document.quote(own)


def list_references(document: Document) -> None:
    """List the works that were cited, in that order."""
    document.end_paragraph()
    if document.cited:
        entries = [(REFERENCES[work],) for work in document.cited]
        document.add(References(document.words("heading.references"), list(entries)))
