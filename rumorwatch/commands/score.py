from collections.abc import Iterator
from typing import Annotated

import typer

from rumorwatch.commands.arguments import Dump, LabelFile, ModelFile, Out
from rumorwatch.settings import Settings, with_settings

_CHUNK = 500


@with_settings("threshold")
def score(
    settings: Settings,
    dump: Dump,
    out: Out,
    model: ModelFile = None,
    labels: LabelFile = None,
    replies: Annotated[int, typer.Option(min=0, max=20, help="Read only the first N.")] = 20,
) -> None:
    """Write a verdict for each conversation in a dump."""
    from tqdm import tqdm

    from models import file, scorer
    from models.verdict import Verdict
    from rumorwatch import offline, output

    output.check_destination(out)
    if out.resolve() in (dump.resolve(), labels and labels.resolve()):
        raise typer.BadParameter(f"{out} is an input, and would be overwritten", param_hint="--out")
    loaded = file.load(model)
    windows = [window.cut(replies) for window in offline.read(dump).windows]
    learner = offline.taught(loaded, windows, labels)
    flagged = 0

    def verdicts() -> Iterator[list[Verdict]]:
        nonlocal flagged
        with tqdm(desc="Scoring", total=len(windows), leave=False, disable=None) as bar:
            for start in range(0, len(windows), _CHUNK):
                chunk = windows[start : start + _CHUNK]
                scored = scorer.score(chunk, loaded, learner, settings.threshold)
                flagged += sum(verdict.label == "rumor" for verdict in scored)
                bar.update(len(chunk))
                yield scored

    output.write(out, Verdict, verdicts())
    print(f"Wrote {out}. Verdicts: {len(windows):,}. Flagged as rumors: {flagged:,}.")
