import pytest

from posts.dumps import load
from posts.errors import RumorwatchError

ID = "700000000000000000"
FILES = {
    "acl/twitter16/source_tweets.txt": f"{ID}\tthe quay burns URL\r\n4\tthe mayor fled\r\n",
    "acl/twitter16/label.txt": f"true:{ID}\r\nunverified:4\r\n",
    "acl/twitter15/label.txt": f"true:{ID}\r\nfalse:2\r\nnon-rumor:3\r\n",
    "acl/twitter15/source_tweets.txt": f'{ID}\tthe quay burns URL\r\n2\t"gas"\r\n3\tsunny\r\nx\r\n',
    "acl/twitter15/tree/2.txt": "['ROOT', 'ROOT', '0.0']->['1', '2', '-1.0']\n",
    "profiles/Twitter15_User_Information.csv": "twitter_id\tfollowers_count\n2\t640\n",
}


@pytest.mark.parametrize("kind", ["folder", "xz"])
def test_sources_of_both_sets_are_read_once(pack, kind):
    corpus = load(pack(FILES, kind))
    assert corpus.labels == {"2": True, "3": False, "4": True, ID: True}
    assert corpus.events == {"2": "twitter15", "3": "twitter15", "4": "twitter16", ID: "twitter15"}
    source = corpus.windows[-1].source
    assert (source.text, source.author, source.platform) == ("the quay burns URL", None, "twitter")
    assert source.created_at.date().isoformat() == "2016-02-17"
    assert (corpus.repeats, len(corpus.rejected), corpus.unread) == (0, 1, [])


def test_an_unknown_class_is_refused(pack):
    with pytest.raises(RumorwatchError, match=r"label\.txt, line 1: expected one of"):
        load(pack(FILES | {"acl/twitter16/label.txt": "maybe:4"}, "folder"))


def test_the_real_archive(shared_data):
    corpus = load(shared_data / "twitter15-16.tar.xz")
    assert corpus.sources == len(corpus.labels) == 1_490 + 818 - 169
