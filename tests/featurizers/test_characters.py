from datetime import timedelta

import pytest

from featurizers.characters import author_bag, description_bag, replies_bag, source_bag
from posts.post import Author, Post
from posts.window import Window
from tests.fiction import START


def window(year, text="青岚水库决堤了", followers=50):
    at = START.replace(year=year)
    dated = f"{year}年 http://t.test/{chr(year - 1900)}{text}"
    author = Author(str(year), str(year), dated, followers=followers, posts=9, created_at=START)
    source = Post(str(year), dated, created_at=at, author=author, likes=year, reposts=year)
    return Window(source, (Post(f"{year}r", dated, created_at=at + timedelta(minutes=year)),))


@pytest.mark.parametrize("bag", [source_bag, replies_bag, description_bag, author_bag])
def test_a_bag_tells_what_was_said_and_not_when(bag):
    assert bag(window(2012)).tolist() == bag(window(2015)).tolist()
    assert bag(window(2012)).tolist() != bag(window(2012, "图书馆照常开放", 5_000)).tolist()
