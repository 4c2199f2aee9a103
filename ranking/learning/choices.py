"""What a user chooses among. Light enough to import at start-up."""

MODELS = ("paper", "context", "encoder")
SPLITS = ("sets", "concepts")
DEFAULT_ENCODER = "FacebookAI/roberta-base"
