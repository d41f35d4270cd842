"""Where the sentence encoder's files come from: a folder, the local cache, or Hugging Face."""

import logging
import os
from hashlib import file_digest
from pathlib import Path

from posts.errors import RumorwatchError

REPOSITORY = "intfloat/e5-small-v2"
REVISION = "ffb93f3bd4047442299a41ebb6fa998a38507c52"
WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
SHA256 = {
    WEIGHTS: "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
    TOKENIZER: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
}
_SOURCE = f"{WEIGHTS} and {TOKENIZER} from https://huggingface.co/{REPOSITORY}"


def encoder_file(name: str) -> Path:
    """Always checked: with any other encoder, a model's answers would be silently wrong."""
    folder = os.environ.get("RUMORWATCH_ENCODER")
    path = Path(folder).expanduser() / name if folder else _from_hub(name)
    try:
        with path.open("rb") as file:
            digest = file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise RumorwatchError(
            f"Cannot read {path}: {error.strerror}. RUMORWATCH_ENCODER must hold {_SOURCE}."
        ) from error
    if digest != SHA256[name]:
        raise RumorwatchError(
            f"{path.resolve()} fails its checksum. Delete it: the encoder needs {_SOURCE}."
        )
    return path


def _from_hub(name: str) -> Path:
    from huggingface_hub.constants import HF_HUB_CACHE

    # The hub's client would find this too, but it is slower to import than the encoder to load.
    folder = f"models--{REPOSITORY.replace('/', '--')}"
    if (cached := Path(HF_HUB_CACHE, folder, "snapshots", REVISION, name)).exists():
        return cached
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # it logs each retry
    try:
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION))
    except Exception as error:  # the client passes on the errors of several libraries
        raise RumorwatchError(
            f"Cannot download the sentence encoder (134 MB): {type(error).__name__}. Connect, "
            f"or put {_SOURCE} in a folder and set RUMORWATCH_ENCODER to it."
        ) from error
