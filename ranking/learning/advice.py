"""When another model, or another language, is likely to do far better."""

from collections.abc import Sequence
from statistics import median

from annotation.aggregation.texts.choices import (
    ENGLISH,
    ENGLISH_ENCODER,
    MULTILINGUAL_ENCODER,
    has_encoder_extra,
)
from annotation.aggregation.texts.language import looks_english
from ranking.learning.ranker import Ranker
from ranking.learning.words import split_any_words

_SHORT_IN_WORDS = 3
_POOR_SPEARMAN = 0.3
# Above this there is too little left for another model to gain.
_GOOD_SPEARMAN = 0.8
# With fewer items, an encoder's many numbers are too much to learn from.
_FEWEST_FOR_AN_ENCODER = 40


def advice(ranker: Ranker, texts: Sequence[str], spearman: float | None) -> list[str]:
    """Sentences that name the step to take, in words that suit a page, the command and Python alike."""
    if (spearman or 0) >= _GOOD_SPEARMAN:
        return []
    looks, english = looks_english(texts), ranker.language == ENGLISH
    said = []
    if english and looks is False:
        said.append(
            "The items do not look like English, but were read as English. If they are in another language, "
            "train again and name it: “Language of the items” on the page, or --language."
        )
    elif looks and not english:
        said.append(
            "The items look like English, but were not read as English. Train again with the language en."
        )
    if ranker.encoder:
        if not english and not looks and ranker.encoder.name == ENGLISH_ENCODER:
            said.append(
                f"The encoder {ENGLISH_ENCODER} is for English. Leave out --encoder, or have the server's owner "
                f"unset GOLDSMITH_ENCODER, to use {MULTILINGUAL_ENCODER}."
            )
    elif len(texts) >= _FEWEST_FOR_AN_ENCODER and (reason := _why_an_encoder(texts, english, spearman)):
        install = (
            "" if has_encoder_extra() else " It needs `pip install '.[encoder]'` in Goldsmith's folder first."
        )
        said.append(f"{reason} Train again with the encoder model (--model encoder).{install}")
    return said


def _why_an_encoder(texts: Sequence[str], english: bool, spearman: float | None) -> str:
    likely = "An encoder knows what words mean, and is likely to do far better."
    if median(len(split_any_words(text)) for text in texts) <= _SHORT_IN_WORDS:
        return f"The items are short, so this model has little more than their spelling to go on. {likely}"
    if not english:
        return f"Outside English this model knows no grammar, and sees only words and letters. {likely}"
    if (spearman or 0) < _POOR_SPEARMAN:
        return "This model predicts held-out scores poorly. If they depend on meaning, an encoder may do far better."
    return ""
