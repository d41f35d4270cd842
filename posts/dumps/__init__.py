"""Users' files: one reader for each kind of dump."""

from posts.dumps.corpus import Corpus, Rejection, load
from posts.dumps.format import Entry
from posts.dumps.labels import read_labels
from posts.dumps.reading import read
from posts.dumps.rows import Row, read_table

__all__ = ["Corpus", "Entry", "Rejection", "Row", "load", "read", "read_labels", "read_table"]
