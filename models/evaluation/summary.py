"""A report's figures, as a person reads them."""

from collections.abc import Mapping
from math import isnan
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from models.evaluation.metrics import METRICS

_HEADINGS = ("Accuracy", "Weighted F1", "Macro F1", "Rumor F1", "AUC", "ECE")


def show(figures: Mapping[str, Any]) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(
        f"{figures['measured']}, protocol {figures['protocol']}: {figures['posts']:,} posts, "
        f"{figures['rumors']:,} rumors, {figures['unscored']:,} unscored."
    )
    if figures["left_out"]:
        console.print(f"Left out, as seen in training: {figures['left_out']:,} posts.")
    console.print(_table(figures))
    rumors, others = figures["confusion"]["rumor"], figures["confusion"]["non-rumor"]
    console.print(
        f"Rumors: {rumors['rumor']:,} flagged, {rumors['non-rumor']:,} missed. "
        f"Non-rumors: {others['rumor']:,} flagged, {others['non-rumor']:,} not."
    )
    if chatter := figures.get("chatter"):
        console.print(
            f"Chatter: of {chatter['posts']:,} replies read as sources, {chatter['scored']:.1%} "
            f"were scored, and {chatter['flagged']:.1%} of those flagged."
        )
    if rival := figures.get("compared"):
        console.print(f"McNemar's test against {rival['preset']}: p = {rival['mcnemar_p']:.2g}.")


def _table(figures: Mapping[str, Any]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, padding=0)
    table.add_column(overflow="fold")
    for heading in ("Posts", *_HEADINGS):
        table.add_column(heading.replace(" ", "\n"), justify="right", no_wrap=True)

    def add(name: str, row: Mapping[str, Any]) -> None:
        posts = f"{row['posts']:,}" if "posts" in row else ""
        table.add_row(name, posts, *("-" if isnan(row[m]) else f"{row[m]:.3f}" for m in METRICS))

    def add_interval(intervals: Mapping[str, list[float]]) -> None:
        for end, name in enumerate(("  95% from", "  95% to")):
            add(name, {metric: ends[end] for metric, ends in intervals.items()})

    add("All", figures)
    add_interval(figures["intervals"])
    if rival := figures.get("compared"):
        table.add_section()
        add(f"Preset {rival['preset']}", rival)
        add("Difference", rival["difference"])
        add_interval(rival["difference_intervals"])
    for key, title in {"events": "{}", "members": "Member {}", "replies": "Replies: {}"}.items():
        table.add_section()
        for name, row in figures.get(key, {}).items():
            add(title.format(name), row)
    for key, title in {"without_authors": "No authors", "without_labels": "No labels"}.items():
        if key in figures:
            add(title, figures[key])
    return table
