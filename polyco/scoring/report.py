"""Scores as a table, and errors as a page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape

from polyco.scoring.comparison import Comparison
from polyco.scoring.summary import HEADINGS, Scores
from polyco.views.page import html, side_by_side


def table(rows: Mapping[str, Scores]) -> str:
    width = max(map(len, [*rows, "Set"]))
    cells = {name: list(next(iter(rows.values()))[name]) for name in HEADINGS}
    lines = [
        " " * width + "".join(f"  {heading:^{7 * len(cells[name])}}" for name, heading in HEADINGS.items()),
        "Set".ljust(width) + "".join("  " + "".join(f"{x[0].upper():>7}" for x in each) for each in cells.values()),
    ]
    for label, scores in rows.items():
        figures = ("  " + "".join(f"{value:7.2f}" for value in scores[name].values()) for name in HEADINGS)
        lines.append(label.ljust(width) + "".join(figures))
    return "\n".join(line.rstrip() for line in lines)


def bootstrap_table(result: Scores) -> str:
    lines = [f"{'F1':<9}{'difference':>11}{'95% interval':>20}{'p':>8}"]
    lines += [
        f"{HEADINGS[name]:<9}{x['difference']:>+11.2f}{x['low']:>+10.2f} to{x['high']:>+7.2f}{x['p']:>8.3f}"
        for name, x in result.items()
    ]
    return "\n".join(lines)


def error_page(comparisons: Sequence[Comparison], summary: str) -> str:
    kinds: Counter[str] = Counter()
    sections = []
    for comparison in comparisons:
        in_key, in_response = comparison.errors()
        kinds.update([*in_key.values(), *(kind for kind in in_response.values() if kind == "spurious")])
        columns = side_by_side.columns(comparison.key, comparison.response, in_key, in_response)
        sections.append(html.section(comparison.key.title or str(comparison.key.id), columns))
    top = html.section("Scores", f"<pre>{escape(summary)}</pre>{'' if kinds else '<p>No errors.</p>'}")
    body = f'<div class="polyco errors">{top}{_error_filter(kinds)}<main tabindex="0">{"".join(sections)}</main></div>'
    return html.beginning(f"{kinds.total():,} error{'s' * (kinds.total() != 1)} – polyco") + body + html.END


def _error_filter(kinds: Counter[str]) -> str:
    """script/errors.js shows only the errors of the chosen kind, and the texts that have one."""
    choices = "".join(
        f'<label><input type="radio" name="kind" value="{kind}"{"" if kind else " checked"}> {kind or "all"} '
        f"<small>{count:,}</small></label>"
        for kind, count in [("", kinds.total()), *kinds.most_common()]
    )
    group = f'<div role="radiogroup" aria-label="Kind of error">{choices}</div>'
    return f'<div class="filter"{"" if kinds else " hidden"}>{group}{html.STEPS}</div>\n'
