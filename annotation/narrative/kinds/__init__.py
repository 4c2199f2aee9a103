"""The five task kinds of a narrative study."""

from annotation.narrative.kinds.align import AlignPhrases
from annotation.narrative.kinds.compare import CompareAbstracts
from annotation.narrative.kinds.label import LabelRewrite
from annotation.narrative.kinds.select import SelectSentences
from annotation.narrative.kinds.write import WriteAbstract
from tasks.seams import TaskKind

KINDS: list[TaskKind] = [
    WriteAbstract(),
    CompareAbstracts(),
    SelectSentences(),
    AlignPhrases(),
    LabelRewrite(),
]
