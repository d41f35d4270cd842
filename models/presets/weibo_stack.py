"""The Weibo paper: 16 of 27 features, and three classifiers under a logistic regression."""

from functools import partial

from models.papers.selection import chi_square, strongest
from models.papers.system import System
from models.papers.table import Table

PRESET = System(
    members={
        name: partial(Table.fit, table="weibo", learner=name, select=strongest(16, chi_square))
        for name in ("svm", "forest", "bayes")
    },
    ensemble="logistic",
    takes=("lexicon",),
    needs=("author_followers", "author_mutual_followers", "author_location", "replies"),
)
