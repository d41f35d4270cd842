import huggingface_hub
import numpy as np
import pytest

from featurizers import encoder
from featurizers.encoder_files import TOKENIZER, encoder_file
from featurizers.memo import Memo
from posts.errors import RumorwatchError

TEXTS = ["the dam has burst", "the dam has collapsed", "i like warm soup", "", "fire " * 500]


def offline(*args, **options):
    raise OSError("no network")


def test_it_gives_the_vector_that_the_reference_implementation_does():
    # From transformers' BertModel: mean pooling of "query: the dam has burst", to unit length.
    expected = [-0.06396, 0.07559, 0.017167, 0.011048, 0.014558, 0.026576]
    assert encoder.encode(TEXTS[:1])[0, :6] == pytest.approx(expected, abs=1e-5)


def test_a_vector_is_the_same_alone_as_in_a_batch():
    texts = [*TEXTS, "the dam has burst, police say"]
    alone = [encoder._encode([text])[0] for text in texts]
    assert np.array(encoder._encode(texts)) == pytest.approx(np.array(alone), abs=1e-6)


def test_a_warm_cache_or_a_folder_needs_no_network(monkeypatch, tmp_path):
    path = encoder_file(TOKENIZER)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    assert encoder_file(TOKENIZER) == path
    (tmp_path / TOKENIZER).write_bytes(path.read_bytes())
    monkeypatch.setenv("RUMORWATCH_ENCODER", str(tmp_path))
    assert encoder_file(TOKENIZER) == tmp_path / TOKENIZER


def test_with_neither_the_error_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.delenv("RUMORWATCH_ENCODER", raising=False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", tmp_path)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(RumorwatchError, match=r"^Cannot download.*set RUMORWATCH_ENCODER to it\.$"):
        encoder_file(TOKENIZER)


def test_a_missing_or_altered_file_is_refused(monkeypatch, tmp_path):
    monkeypatch.setenv("RUMORWATCH_ENCODER", str(tmp_path))
    with pytest.raises(RumorwatchError, match="RUMORWATCH_ENCODER must hold"):
        encoder_file(TOKENIZER)
    (tmp_path / TOKENIZER).write_text("{}")
    with pytest.raises(RumorwatchError, match="fails its checksum"):
        encoder_file(TOKENIZER)


def test_the_memo_computes_each_key_once_and_forgets_the_least_recent():
    asked, memo = [], Memo(6)

    def compute(keys):
        asked.extend(keys)
        return [key.upper() for key in keys]

    assert memo.get("aba", compute) == ["A", "B", "A"]
    for key in "cdefagab":
        memo.get([key], compute)
    assert "".join(asked) == "abcdefgb"
