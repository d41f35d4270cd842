from datetime import UTC, datetime

import pandas as pd
import pytest

from posts.dumps import read_labels, read_table
from posts.errors import RumorwatchError
from posts.label import Label

ID = 901234567890123457


@pytest.mark.parametrize(
    ("label", "cells"),
    [
        ("rumor", ["rumor", "rumour", "Rumor", " RUMOURS ", "1", "1.0"]),
        ("non-rumor", ["non-rumor", "non-rumours", "Non Rumour", "nonrumor", "not a rumor", "0"]),
        (None, ["withdrawn", "Withdrawn"]),
    ],
)
def test_spellings(save, label, cells):
    path = save("labels.csv", "\n".join(["ID;Label", "8;", *(f"{ID};{cell}" for cell in cells)]))
    assert read_labels(path) == [Label(str(ID), label)] * len(cells)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "json", "parquet"])
def test_every_column_in_every_format(tmp_path, suffix):
    moment = datetime(2025, 3, 14, 9, 30, tzinfo=UTC)
    frame = pd.DataFrame(
        {
            "conversation_id": [ID, 2, 3],
            "label": [1, None, 0],
            "labeler": ["night desk", None, None],
            "labelled_at": [moment, None, None],
            "note": ['No source, "yet"', None, None],
            "veracity": ["Debunked", None, None],
        }
    )
    path = tmp_path / f"labels.{suffix}"
    if suffix == "parquet":
        frame.to_parquet(path)
    elif suffix.startswith("json"):
        frame.to_json(path, orient="records", lines=suffix == "jsonl", date_format="iso")
    else:
        frame.to_csv(path, sep="," if suffix == "csv" else "\t")
    assert read_labels(path) == [
        Label(str(ID), "rumor", "night desk", moment, 'No source, "yet"', "debunked"),
        Label("3", "non-rumor"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,label\n5.52783E+17,rumor", "line 2: .* spreadsheet"),
        ("id,label\n1,false", 'ambiguous between "is a rumor" and "proved true"'),
        ('{"id": 1, "label": true}', "ambiguous"),
        ('{"id": 1, "label": 1}\n{"id": 2, "la', "line 2: it is not JSON"),
        ("id,label\n,rumor", "no id"),
        ("id,label\n1,rumor,stray", "more cells than the header"),
        ("id,label,veracity\n1,rumor,likely", "not a veracity"),
        ("post,label\n1,rumor", "no `conversation_id` or `id` column"),
    ],
)
def test_one_bad_row_refuses_the_file(save, content, cause):
    with pytest.raises(RumorwatchError, match=cause):
        read_labels(save("labels", content))


def test_other_small_tables(save):
    [row] = read_table(save("splits.csv", "Folds\n\nPost Id;Fold\n7; test\n"), "post_id", "fold")
    assert row.cells == {"post_id": "7", "fold": "test"}
    assert row.origin.endswith("splits.csv, line 4")
