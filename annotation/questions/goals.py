from tasks.seams import Goal

REVIEWS = (
    ("id", "review"),
    ("r1", "The soup was cold and the waiter shrugged."),
    ("r2", "Lovely bread, and a view of the harbour."),
)

GOALS = (
    Goal(
        "labels",
        30,
        "Which labels or ratings fit my data?",
        "People answer your questions about each row: choices, ratings, spans or text. "
        "You get gold labels, and how well people agree.",
        "Bring any table with an item in each row. You choose the columns to show afterwards. "
        "Images or sounds come as a zip. Labels that were collected elsewhere load here too.",
        REVIEWS,
        "Under Questions, choose the columns to show and write your questions. "
        "Where people disagree, you can settle it afterwards under Adjudication.",
    ),
    Goal(
        "model",
        40,
        "Could a model do this job?",
        "People and a language model label the same rows. You learn whether the model can stand in for them.",
        "Bring any table with an item in each row. The test needs two people, and better three, who each answer "
        "at least 30 of the same items. You can be one of them.",
        REVIEWS,
        "Under Questions, choose the columns to show and write your questions. Launch, and have people answer. "
        "Then add the model under Results → Models, and compare it with them.",
    ),
)
