"""Training a ranker on a study's gold scores."""

from typing import TYPE_CHECKING

from django.db import transaction

from annotation.aggregation.texts.choices import ENGLISH, has_encoder_extra, read_language
from annotation.bestworst.criteria import criteria_of
from annotation.bestworst.design import plans
from annotation.bestworst.encoders import configured_encoder, items_language
from annotation.bestworst.models import Candidate
from ranking.learning.choices import MODELS
from ranking.models import TrainedRanker
from tasks import jobs
from tasks.db.bulk import digest
from tasks.errors import UserError
from tasks.models import Job, Study
from tasks.seams import Json, Progress
from tasks.studies import prepared

if TYPE_CHECKING:
    import pandas as pd

    from annotation.bestworst.results import Results


def offered_models() -> list[str]:
    return [name for name in MODELS if name != "encoder" or has_encoder_extra()]


def chosen_language(study: Study) -> str:
    """The one that the last ranker was trained with, if it is not that of the annotators' pages."""
    report = study.rankers.filter(uploaded_as="").order_by("id").values_list("report", flat=True).last()
    return report["language"] if report and report.get("language_chosen") else ""


def newest_ranker(study: Study) -> TrainedRanker | None:
    return study.rankers.defer("saved").order_by("id").last()


def training_job(study: Study) -> Job | None:
    return study.jobs.filter(name=train_ranker.__name__, due_at__isnull=False).first()


def criterion_names(study: Study) -> dict[int, str]:
    """By number. A study of one criterion may have no name for it."""
    return {each.number: each.name for each in criteria_of(plans.design_of(study))}


def _criterion_number(study: Study, name: str) -> int:
    names = criterion_names(study)
    for number, each in names.items():
        if name.strip().casefold() in ("", each.casefold()):
            return number
    choice = f"Choose from {', '.join(map(repr, names.values()))}" if names[0] else "Leave it out"
    raise UserError(f"The study has no criterion {name[:60]!r}. {choice}.")


@transaction.atomic
def start_training(
    study: Study, model: str = "context", split: str = "sets", criterion: str = "", language: str = ""
) -> Job:
    """A second click finds the job of the first. The encoder is the server's choice, never the caller's."""
    if model not in (offered := offered_models()):
        raise UserError(f"This server has no model {model!r}. Choose from {', '.join(offered)}.")
    if Candidate.objects.filter(set__study=study, withdrawn=False).exclude(media="").exists():
        raise UserError("A ranker learns from texts, and this study's items are images or sounds.")
    study.lock()
    study.require_not_archived()
    arguments = {"study_id": study.id, "model": model, "split": split}
    if number := _criterion_number(study, criterion):
        arguments["criterion"] = number
    language = read_language(language) if language.strip() else items_language(study)
    if language != ENGLISH:
        arguments["language"] = language
    if job := training_job(study):
        if job.arguments != arguments:
            raise UserError("Another ranker is being trained. Try again when it has ended.")
        return job
    study.jobs.filter(name=train_ranker.__name__, state=Job.State.FAILED).delete()
    return jobs.enqueue(train_ranker, "Training a ranker", study, **arguments)


@jobs.heavy
def train_ranker(
    progress: Progress, study_id: int, model: str, split: str, criterion: int = 0, language: str = ENGLISH
) -> str:
    from annotation.bestworst.results import study_results
    from ranking.learning.saving import to_bytes
    from ranking.learning.training import train

    study = Study.objects.get(id=study_id)
    results, name = study_results(study, criterion=criterion), criterion_names(study).get(criterion)
    if (gold := _gold(results)).empty:
        which = f" of {name!r}" if name else ""
        raise UserError(f"The study has no judgments{which} yet. Collect or upload some first.")
    encoder = configured_encoder(language) if model == "encoder" else None
    training = train(
        gold, model=model, split=split, seed=study.seed, encoder=encoder, language=language, progress=progress
    )
    chosen = {"language_chosen": True} if language != read_language(study.language) else {}
    trained = TrainedRanker(
        study=study,
        model=model,
        saved=to_bytes(training.ranker),
        report=training.report | chosen | ({"criterion": name} if name else {}),
        criterion=criterion,
        judgments=results.scaling.judgments,
        simulated=results.simulated,
        reliability=results.scaling.reliability.spearman,
        gold_digest=_digest(results),
    )
    with transaction.atomic():
        study.lock()
        study.rankers.filter(
            model=model, criterion=criterion, report__split=training.report["split"]
        ).delete()
        trained.save()
    return f"The ranker is trained on {name!r}." if name else "The ranker is trained."


def _since_training(study: Study, ranker_id: int) -> Json:
    """A ranker is outdated once answers were added, corrected or excluded, or items changed."""
    from annotation.bestworst.results import study_results

    if (ranker := study.rankers.defer("saved").filter(id=ranker_id).first()) is None:
        raise UserError("That ranker has been removed or replaced.")
    results = study_results(study, ranker.criterion)
    return {"outdated": ranker.gold_digest != _digest(results), "judgments": results.scaling.judgments}


SINCE_TRAINING = prepared.Value("since training", "Comparing the ranker with the scores", _since_training)


def _gold(results: "Results") -> "pd.DataFrame":
    """The scores to train on. A set's only candidate is left out, because it scores 0 without being judged."""
    scores = results.scaling.scores
    columns = ["set", "item", "concept1", "concept2", "probability", "score"]
    return scores.loc[scores["appearances"] > 0, columns].reset_index(drop=True)


def _digest(results: "Results") -> int:
    gold = _gold(results)
    return digest(results.scaling.judgments, *(gold[name].tolist() for name in ("set", "item", "score")))
