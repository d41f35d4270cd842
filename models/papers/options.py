"""What a user may give to a paper's preset, beside the posts."""

from collections.abc import Container
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict

from featurizers.papers.lexicon import Lexicon, read_lexicon
from models.papers.classifiers import estimator
from posts.errors import RumorwatchError


class Options(Struct, frozen=True, dict=True):
    """Each field is the command-line option of that name."""

    vectors: Path | None = None
    lexicon: Path | None = None
    classifier: str | None = None

    @cached_property
    def emotions(self) -> Lexicon:
        if self.lexicon is None:
            raise RumorwatchError(
                "This preset counts emotional words: give --lexicon, a table of words and their "
                "polarities, such as DUTIR's Affective Lexicon Ontology."
            )
        return read_lexicon(self.lexicon)

    def check(self, taken: Container[str]) -> None:
        """Finds a wrong option before the long work. `taken` are those that the presets use."""
        for name, value in asdict(self).items():
            if value is not None and name not in taken:
                raise RumorwatchError(f"This preset has no use for --{name}.")
        if self.classifier is not None:
            estimator(self.classifier, 0)
        if self.vectors and not self.vectors.exists():
            raise RumorwatchError(f"{self.vectors} does not exist")
        if "lexicon" in taken:
            _ = self.emotions


NO_OPTIONS = Options()
