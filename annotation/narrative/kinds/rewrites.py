"""How each rewrite question is put. The definitions follow Ouyang, Chang and McKeown 2017, section 3.4."""

from tasks.seams import Json

_YES_OR_NO = [{"value": "yes", "label": "Yes", "key": "Y"}, {"value": "no", "label": "No", "key": "N"}]


def _example(excerpt: str, summary: str, name: str = "Example") -> Json:
    return {"name": name, "excerpt": excerpt, "summary": summary}


REWRITES: dict[str, Json] = {
    "reduction": {
        "title": "Reduction",
        "question": "Is the summary's phrase a reduction of the excerpt's?",
        "definition": "A reduction keeps the key parts word for word and drops less important information.",
        "examples": [_example("I finally found my keys under a pile of coats", "I found my keys")],
        "choices": _YES_OR_NO,
    },
    "lexical_paraphrasing": {
        "title": "Lexical paraphrasing",
        "question": "Does the summary's phrase use other words with the same meaning?",
        "definition": "Lexical paraphrasing replaces a word, or several, with others that mean the same.",
        "examples": [_example("I was terrified of the dog", "I was very scared of the dog")],
        "choices": _YES_OR_NO,
    },
    "syntactic_reordering": {
        "title": "Syntactic reordering",
        "question": "Does the summary's phrase change the grammatical structure?",
        "definition": "Syntactic reordering changes how the phrase is built, such as from active to passive.",
        "examples": [_example("a wasp stung my brother", "my brother was stung by a wasp")],
        "choices": _YES_OR_NO,
    },
    "detail": {
        "title": "Generalization or specification",
        "question": "Is the summary's phrase more general, more specific, or neither?",
        "definition": "Generalization replaces details with a shorter, broader description. "
        "Specification replaces a short, broad description with details.",
        "examples": [
            _example("we ate soup, roast duck and two puddings", "we had a big meal", "Generalization"),
            _example("I got hurt", "I broke my wrist in two places", "Specification"),
        ],
        "choices": [
            {"value": "generalization", "label": "More general", "key": "G"},
            {"value": "specification", "label": "More specific", "key": "S"},
            {"value": "neither", "label": "Neither", "key": "N"},
        ],
    },
}
