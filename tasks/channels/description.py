"""What a marketplace says of a batch whose manager wrote no description."""

from tasks.models import Stage
from tasks.seams.task_kind import questions_asked
from tasks.text import one_line, opening_paragraphs

MOST_OF_THE_INSTRUCTIONS = 600
MOST_QUESTIONS = 5
LONGEST_QUESTION = 200


def usual_description(stage: Stage) -> str:
    """The start of the instructions, and then the questions, each on a line. It shows no item."""
    questions = list(dict.fromkeys(questions_asked(stage)))[:MOST_QUESTIONS]
    lines = opening_paragraphs(stage.instructions, MOST_OF_THE_INSTRUCTIONS)
    return "\n".join([*lines, *(one_line(each, LONGEST_QUESTION) for each in questions)]) or stage.title
