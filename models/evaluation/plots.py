"""A report's plots: ROC, reliability, and score against replies."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from sklearn.metrics import auc, roc_curve

from models.evaluation.metrics import bins
from models.evaluation.predictions import MEMBER
from models.evaluation.report import CUTS, Report


def draw(report: Report, folder: Path) -> None:
    plots = {"roc": _roc, "reliability": _reliability}
    if "replies" in report.figures:
        plots["replies"] = _replies
    for name, plot in plots.items():
        figure = Figure(figsize=(5.5, 5), layout="constrained")
        axes = figure.subplots()
        plot(axes, report)
        axes.grid(alpha=0.25)
        if axes.get_legend_handles_labels()[0]:
            axes.legend(loc="lower right")
        figure.savefig(folder / f"{name}.png", dpi=150)


def _roc(axes: Axes, report: Report) -> None:
    columns = {"model": "probability"} | {m: MEMBER + m for m in report.figures["members"]}
    for name, column in columns.items():
        said = report.predictions.dropna(subset=column)
        if said["rumor"].nunique() == 2:
            alarms, caught, _ = roc_curve(said["rumor"], said[column])
            label = f"{name}: AUC {auc(alarms, caught):.3f}"
            axes.plot(alarms, caught, label=label, linewidth=2.5 if name == "model" else 1)
    _diagonal(axes)
    axes.set(title="ROC", xlabel="Non-rumors flagged", ylabel="Rumors flagged")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _reliability(axes: Axes, report: Report) -> None:
    columns = {"verdict": "probability", "before any reply": "probability_at_0"}
    for name, column in columns.items():
        if column in report.predictions:
            said = report.predictions.dropna(subset=column)
            binned = said.groupby(bins(said[column].to_numpy()))
            stated, found = binned[column].mean(), binned["rumor"].mean()
            error = 1.96 * np.sqrt(found * (1 - found) / binned.size())
            axes.errorbar(stated, found, error, marker="o", markersize=4, capsize=2, label=name)
    _diagonal(axes)
    axes.set(title="Reliability", xlabel="Stated probability", ylabel="Share that are rumors")


def _replies(axes: Axes, report: Report) -> None:
    cuts = [report.figures["replies"][str(replies)] for replies in CUTS]
    for metric, name in {
        "weighted_f1": "weighted F1",
        "rumor_f1": "rumor F1",
        "auc": "AUC",
    }.items():
        axes.plot(CUTS, [cut[metric] for cut in cuts], marker="o", label=name)
        axes.fill_between(CUTS, *np.array([cut["intervals"][metric] for cut in cuts]).T, alpha=0.15)
    axes.margins(y=0.3)  # leaves room for the legend
    axes.set(title="Score against replies, with 95% intervals", xlabel="Replies seen", xticks=CUTS)


def _diagonal(axes: Axes) -> None:
    axes.plot([0, 1], [0, 1], color="grey", linestyle=":", linewidth=1)
    axes.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01))
