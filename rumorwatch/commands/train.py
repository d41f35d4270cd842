"""`rumorwatch train`: fits a preset on labelled dumps, and writes a model file."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from posts.errors import RumorwatchError

if TYPE_CHECKING:
    from posts.dumps import Corpus

Vectors = Annotated[
    Path | None, Option(help="For the papers' networks: a fastText or GloVe text file.")
]
Lexicon = Annotated[Path | None, Option(help="For weibo-stack: a table of emotional words.")]
Classifier = Annotated[
    str | None, Option(help="For thirteen-features and the swarms, such as svm or forest.")
]


def train(
    dumps: Annotated[list[Path], Argument(metavar="DUMP...", help="Posts to learn from.")],
    out: Annotated[Path, Option(help="The model file to write.")],
    preset: Annotated[
        str, Option(help="`light` needs no encoder. docs/papers.md has the others.")
    ] = "default",
    labels: Annotated[
        Path | None, Option(help="A file of labels. They override those in the dumps.")
    ] = None,
    hold_out: Annotated[
        str | None,
        Option(metavar="EVENT", help="Leave out this event, and other dumps' posts about it."),
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="Fixes every random choice.")] = 0,
    vectors: Vectors = None,
    lexicon: Lexicon = None,
    classifier: Classifier = None,
) -> None:
    """Train a model on labelled posts."""
    from models import file
    from models.evaluation.overlap import merge
    from models.evaluation.splits import select
    from models.evaluation.trials import fit
    from models.papers.options import Options
    from models.preset import check_options
    from posts.dumps import Corpus
    from rumorwatch import offline

    # What can be checked without the data is checked before the long work.
    options = Options(vectors, lexicon, classifier)
    check_options(options, preset)
    _check_destination(out, [*dumps, *filter(None, (labels, vectors, lexicon))])
    rulings = offline.read_rulings(labels) if labels else {}
    given = {id_: ruling.label == "rumor" for id_, ruling in rulings.items()}

    corpora = [offline.read(dump) for dump in dumps]
    offline.note_strays(given.keys(), {w.id for corpus in corpora for w in corpus.windows})
    if hold_out is not None:
        corpora = _without_event(corpora, hold_out)
    corpus = merge([Corpus([], given), *corpora])
    labelled = select(corpus, (window.id in corpus.labels for window in corpus.windows))
    if not labelled.windows:
        raise RumorwatchError(
            "No post has a label. Pass --labels, or give the table a `label` column."
        )
    if unlabelled := len(corpus.windows) - len(labelled.windows):
        print(f"Left out {unlabelled:,} conversations with no label.", file=sys.stderr)

    model = fit(labelled, preset, seed, options)
    file.save(model, out)
    print(f"Wrote model {model.version} to {out}. Trained on {model.card.data}")


def _check_destination(out: Path, inputs: list[Path]) -> None:
    if out.is_dir():
        raise RumorwatchError(f"--out must name a file, and {out} is a folder.")
    if out.resolve() in (path.resolve() for path in inputs):
        raise RumorwatchError(f"{out} is an input, and would be overwritten.")
    folder = next(parent for parent in out.resolve().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise RumorwatchError(f"Cannot write {out}: {folder} is not a folder that you may change.")


def _without_event(corpora: "list[Corpus]", name: str) -> "list[Corpus]":
    """A dump that has the event says which posts are its. In the others, the wording tells."""
    from models.evaluation.overlap import concerning, merge
    from models.evaluation.splits import in_event, select, texts, without

    owners = [in_event(corpus, name).any() for corpus in corpora]
    if not any(owners):
        names = sorted(set(merge(corpora).events.values()))
        hint = f"Try: {', '.join(names[:20])}." if names else "The dumps name no events."
        raise RumorwatchError(f"No event is named {name!r}. {hint}")
    home = merge(corpus for corpus, owns in zip(corpora, owners, strict=True) if owns)
    held = select(home, in_event(home, name))
    rest = without(home, held)
    kept = [without(corpus, held) for corpus in corpora]
    if not any(corpus.windows for corpus in kept):
        raise RumorwatchError(f"Every post is of {name!r}, so holding it out leaves none.")
    others = texts(rest if rest.windows else merge(kept))
    return [
        corpus if owns else select(corpus, ~concerning(texts(corpus), texts(held), others))
        for corpus, owns in zip(kept, owners, strict=True)
    ]
