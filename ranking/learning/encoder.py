"""Embeddings from a pretrained text encoder. torch and transformers load only when one is asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tasks.errors import UserError
from tasks.files.problems import quoted

MOST_TOKENS = 256
# Layers 7 and 10 of 12. The last layers are specialised for the encoder's own training task.
_DEPTHS = (7 / 12, 10 / 12)
_BATCH_TOKENS = 1024
_PROBE = "The two sides signed an agreement."


@dataclass(frozen=True, eq=False)
class Encoder:
    """A ranker holds its encoder's name, not its weights. `probe`, one sentence's embedding, identifies them."""

    name: str
    probe: np.ndarray

    def embed_again(self, texts: Sequence[str]) -> np.ndarray:
        embeddings = embed([_PROBE, *texts], self.name)
        if embeddings[0].shape != self.probe.shape or not np.allclose(embeddings[0], self.probe, atol=0.01):
            raise UserError(
                f"The encoder {quoted(self.name, 200)} has changed since this ranker was trained. "
                "Restore it, or train the ranker again."
            )
        return embeddings[1:]


def first_embed(
    texts: Sequence[str], name: str, progress: Callable[[float], None]
) -> tuple[Encoder, np.ndarray]:
    # With its full path, a saved ranker finds a folder from anywhere.
    if (folder := Path(name).expanduser()).is_dir():
        name = str(folder.resolve())
    embeddings = embed([_PROBE, *texts], name, progress)
    return Encoder(name, embeddings[0].astype(float)), embeddings[1:]


def embed(
    texts: Sequence[str], name: str, progress: Callable[[float], None] = lambda share: None
) -> np.ndarray:
    """For each text, the mean of its tokens' states at two depths."""
    tokenizer, network = _load(name)
    import torch

    places, distinct = pd.factorize(pd.Series(texts))
    longest = min(MOST_TOKENS, tokenizer.model_max_length)
    tokens = tokenizer(list(distinct), truncation=True, max_length=longest)["input_ids"]
    lengths = np.array([len(each) for each in tokens])
    embeddings = np.zeros((len(tokens), len(_DEPTHS) * network.config.hidden_size), np.float32)
    done = 0
    # Texts of one length go together, so no time is spent on padding.
    for length in np.unique(lengths[lengths > 0]):
        rows, size = np.flatnonzero(lengths == length), _BATCH_TOKENS // length
        for batch in np.split(rows, range(size, len(rows), size)):
            with torch.inference_mode():
                given = torch.tensor([tokens[row] for row in batch])
                states = network(input_ids=given, output_hidden_states=True).hidden_states
                means = [states[round(depth * (len(states) - 1))].mean(dim=1) for depth in _DEPTHS]
            embeddings[batch] = torch.cat(means, dim=1).numpy()
            done += length * len(batch)
            progress(float(done / lengths.sum()))
    return embeddings[places]


def _load(name: str) -> tuple[Any, Any]:
    try:
        import torch  # noqa: F401
        from transformers import AutoModel, AutoTokenizer, logging
    except ImportError:
        raise UserError(
            "The encoder model needs torch and transformers. Install them with `pip install '.[encoder]'` "
            "in Goldsmith's folder, or choose the context model."
        ) from None
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        # Neither the model's own code nor pickled weights are accepted.
        network = AutoModel.from_pretrained(name, trust_remote_code=False, use_safetensors=True)
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except Exception as error:  # each library behind these two raises kinds of its own
        cause = str(error).strip().partition("\n")[0]
        raise UserError(
            f"The encoder {quoted(name, 200)} cannot be loaded: {quoted(cause, 300)}. Name a Hugging Face model "
            "or a folder that has safetensors weights and needs no code of its own, and check the connection."
        ) from None
    if network.config.is_encoder_decoder or network.main_input_name != "input_ids":
        raise UserError(f"{quoted(name, 200)} is not a plain text encoder. Name one like RoBERTa or BERT.")
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise UserError(f"The encoder {quoted(name, 200)} has no vocabulary. Save its tokenizer beside it.")
    return tokenizer, network.float().eval()
