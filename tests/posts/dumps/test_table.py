from datetime import UTC, datetime

import pandas as pd
import pytest

from posts.decode import decode
from posts.dumps import load, read
from posts.errors import RumorwatchError, Unreadable

SOURCE, REPLY = 901234567890123457, 901234567899999991
TEXT = 'Café shut; "gas",\nthey say'
CSV = (
    "id,text,label,event,parent_id,created_at,author_followers,author_verified\n"
    f'{SOURCE},"Café shut; ""gas"",\nthey say",rumor,quay,,2025-03-14T09:30:00Z,1200,true\n'
    f"{REPLY},NA,,quay,{SOURCE},2025-03-14T09:31:00Z,,false\n"
)
MOMENT = datetime(2025, 3, 14, 9, 30, tzinfo=UTC)


def assert_whole(corpus):
    [window] = corpus.windows
    source, [reply] = window.source, window.replies
    assert (source.id, source.text, source.created_at) == (str(SOURCE), TEXT, MOMENT)
    assert (source.author.followers, source.author.verified) == (1200, True)
    assert (reply.id, reply.text, reply.author.followers) == (str(REPLY), "NA", None)
    assert (corpus.labels, corpus.events) == ({source.id: True}, {source.id: "quay"})


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        "\ufeff" + CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        "Posts from the quay,,\nExported,today\n\n" + CSV,
        "sep=,\n" + CSV + ",,,,,,,\n\n   \n",
        "```csv\n" + CSV + "```\n",
        CSV.replace("id,text", " ID, Text ").replace("parent_id", "Parent ID"),
        CSV.replace("created_at", "createdAt").replace("é", "e\u0301"),
        CSV.replace("1200,true", '"1,200",TRUE,').replace(",,false", ",#N/A,No"),
        CSV.replace("1200", "1.2E+03").replace("rumor", "1.0"),
    ],
    ids=range(10),
)
def test_as_spreadsheets_save_it(save, content):
    corpus = load(save("posts.CSV", content))
    assert_whole(corpus)
    assert corpus.rejected == []


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", "parquet"])
def test_as_pandas_saves_it_with_parents_turned_to_floats(save, tmp_path, separator):
    frame = pd.read_csv(
        save("original.csv", CSV), keep_default_na=False, na_values=[""], parse_dates=["created_at"]
    )
    assert frame["parent_id"].dtype == float
    path = tmp_path / "posts"
    frame.to_parquet(path) if separator == "parquet" else frame.to_csv(path, sep=separator)
    assert_whole(load(path))


@pytest.mark.parametrize(
    "row",
    [
        "7,Unquoted, with a comma,,quay,,,5,true",
        "7,Hm,,quay,,yesterday,5,true",
        f"7,Hm,,quay,,2025-03-14T09:{'9' * 30},5,true",
        "7,Hm,,quay,,March 2025,5,true",
        "7,Hm,,quay,,,about 5,true",
        "7,Hm,,quay,,,5,perhaps",
        "Total,,,,,,1200,",
        ",,,,,,people,",
        "Exported by the night desk,,,,,,,",
        "9012",
    ],
)
def test_a_bad_row_is_rejected_alone_here_and_in_the_stream(save, row):
    path = save("posts.csv", CSV + row)
    corpus = load(path)
    assert_whole(corpus)
    assert [origin for _, origin in corpus.rejected] == [f"{path}, line 5"]
    with pytest.raises(Unreadable):
        decode(list(read(path))[-1].payload)


@pytest.mark.parametrize(
    "cell",
    [
        "2025-03-14 09:30:00",
        "2025-03-14T15:00:00+05:30",
        "Fri Mar 14 09:30:00 +0000 2025",
        "Fri, 14 Mar 2025 10:30:00 GMT+1",
        "March 14, 2025 9:30 AM",
        "2025/03/14 09:30 UTC",
        "3/14/25 9:30",
        "14/03/2025 09:30",
        "14.03.2025 09:30",
        "1741944600",
        "1741944600000.0",
        "45730.395833333",
    ],
)
def test_spellings_of_a_time(save, cell):
    [window] = load(save("posts.tsv", f"text\tcreated_at\nHm\t{cell}")).windows
    assert window.source.created_at == MOMENT


@pytest.mark.parametrize(("other", "month"), [("14/03/2025", 4), ("03/14/2025", 3)])
def test_the_column_settles_whether_the_day_is_first(save, other, month):
    corpus = load(save("posts.csv", f"id,text,created_at\n1,Hm,03/04/2025\n2,Ah,{other}"))
    assert corpus.windows[0].source.created_at.month == month


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,text\n1,Ah\n5.52783E+17,Hm", r"line 3: .* 5\.52783E\+17 lost digits"),
        ("id;text\n5,52783E+17;Hm", "lost digits"),
        ("id,text\n901234567890123000,Hm\n901234567899999000,Ah", "rounded ids"),
        (f"id,text,parent_id\n{SOURCE},Hm,\n{SOURCE + 1},Ah,{float(SOURCE)}", "lost digits"),
        ("text,label\nHm,TRUE", "proved true"),
        ("text,label\nHm,spam", "'spam' is not a label"),
        ("text,created_at\nHm,03/04/2025", "day or the month first"),
        ("text,created_at\nHm,2025-03-14 09:30 CST", "time zone CST is ambiguous"),
        ("text,author_followers\nHm,45.000", "may mean 45 or 45000"),
        ("id,tweet\n1,Hm", r"no `text` column \(its columns: id, tweet\)"),
        ("conversation_id,model_version,text\n1,abc,Hm", "holds verdicts, not posts"),
        ("text,Text\nHm,Ah", "two columns named"),
        ('id,text\n1,"Never closed\n2,Hm', "line 2: a quoted cell"),
    ],
)
def test_an_ambiguous_table_is_refused_before_any_row_is_given(save, content, cause):
    with pytest.raises(RumorwatchError, match=cause):
        next(read(save("posts.csv", content)))


def test_rows_with_no_id_are_named_by_their_content(save):
    one = load(save("one.csv", "text\nFire, they say\nAll calm\nAll calm"))
    other = load(save("other.csv", 'label,text\n0,All calm\n1,"Fire, they say"'))
    assert one.windows == other.windows
    assert (one.sources, one.repeats) == (2, 1)


@pytest.mark.parametrize(
    "texts", [['"Run" she said', '"Unclosed', "Calm"], ['"Unclosed', "Calm", 'A hole of 12"']]
)
def test_a_tsv_with_no_quoting(save, texts):
    lines = ["id\ttext", *(f"{n}\t{text}" for n, text in enumerate(texts))]
    assert [it.source.text for it in load(save("posts.tsv", "\n".join(lines))).windows] == texts


def test_the_apostrophe_that_keeps_a_cell_from_being_a_formula_is_dropped(save):
    [window] = load(save("posts.csv", "id,text\n'-100,'@quill1 Source?")).windows
    assert (window.id, window.source.text) == ("-100", "@quill1 Source?")
