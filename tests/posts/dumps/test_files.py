import gzip
import random
import tarfile

import pytest

from posts.dumps import files, load
from posts.errors import RumorwatchError

POST = '{"id": "1", "text": "The quay is on fire"}\n'


def contents(path):
    return {"/".join(file.parts[len(path.parts) :]): file.read() for file in files.walk(path)}


@pytest.mark.parametrize("dialect", [tarfile.USTAR_FORMAT, tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_every_tar_dialect_gives_back_what_was_stored(pack, dialect):
    noise = random.Random(0).randbytes
    sizes = (0, 1, 511, 512, 513, 2**20 + 1, 7)
    stored = {f"{'quai-é/' * 15}{size}.bin": noise(size) for size in sizes} | {"short": b"x"}
    path = pack(stored, "", dialect=dialect)
    assert contents(path) == stored
    assert [file.parts[-1] for file in files.walk(path)][-2:] == ["7.bin", "short"]  # left unread


def test_zstandard_and_an_archive_inside_an_archive(pack, save):
    inner = pack({"posts.jsonl": POST}, "", name="inner.tar").read_bytes()
    outer = pack({"inner.tar.zst": files.zstd.compress(inner)}, "zip")
    assert contents(outer) == {"inner/posts.jsonl": POST.encode()}


@pytest.mark.parametrize("kind", ["", "gz", "bz2", "xz", "zip"])
@pytest.mark.parametrize("damage", ["cut", "overwritten"])
def test_a_damaged_archive_is_never_read_in_part(pack, kind, damage):
    path = pack({f"{n}.jsonl": POST for n in range(40)}, kind)
    whole = path.read_bytes()
    middle = len(whole) // 2
    rest = b"" if damage == "cut" else (b"?" * 1100 + whole[middle + 1100 :])[: len(whole) - middle]
    path.write_bytes(whole[:middle] + rest)
    with pytest.raises(RumorwatchError, match=r"damaged|cannot read"):
        load(path)


@pytest.mark.parametrize("kind", ["gz", "zip"])
def test_expansion_is_limited(pack, monkeypatch, kind):
    monkeypatch.setattr(files, "FREE_EXPANSION", 2**20)
    with pytest.raises(RumorwatchError, match="expands to more than 200 times"):
        load(pack({"posts.jsonl": " " * 2**22}, kind))


def test_nesting_is_limited(save):
    content = POST.encode()
    for _ in range(files.MAX_NESTING + 1):
        content = gzip.compress(content)
    with pytest.raises(RumorwatchError, match="layers deep"):
        load(save("posts.jsonl.gz", content))


def test_a_circle_of_links_ends(pack):
    folder = pack({"day/posts.jsonl": POST}, "folder")
    (folder / "day" / "back").symlink_to(folder)
    assert load(folder).messages == 1


def test_a_table_of_something_else_is_passed_over_aloud(pack, caplog):
    corpus = load(pack({"posts.jsonl": POST, "labels.csv": "id,label\n1,rumor"}, "folder"))
    assert corpus.sources == 1
    assert "labels.csv has no `text` column" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing.jsonl", None, "does not exist"),
        ("empty.jsonl", b"", "holds no posts"),
        ("empty.csv", b"", "is empty"),
        ("posts.xlsx", b"PK\x03\x04", "CSV UTF-8"),
        ("posts.csv", "text\nCafé".encode("cp1252"), "not UTF-8"),
        ("posts.csv", "text\nCafé".encode("utf-16"), "not UTF-8"),
        ("posts.jsonl", POST.encode("utf-16"), "not UTF-8"),
        ("posts.parquet", b"PAR1 and no more", "not a sound Parquet file"),
    ],
)
def test_the_wrong_file_gets_one_line(tmp_path, save, name, content, cause):
    with pytest.raises(RumorwatchError, match=cause) as caught:
        load(tmp_path / name if content is None else save(name, content))
    assert name in str(caught.value)
    assert "\n" not in str(caught.value)
