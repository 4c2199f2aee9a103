"""What the export of a Best-Worst study contains."""

from dataclasses import asdict

from django.db.models import Sum

from annotation.bestworst.compared import sets_with_context
from annotation.bestworst.counted import read_counted
from annotation.bestworst.design import shortfall
from annotation.bestworst.export import sources
from annotation.bestworst.export.assisted import with_assisted
from annotation.bestworst.export.comparing import comparison_facts, comparison_sections, criteria_facts
from annotation.bestworst.export.judgments import judgments_table
from annotation.bestworst.export.methods import WHY_NO_COUNTS, methods_paragraph, span
from annotation.bestworst.export.tables import scores_table
from annotation.bestworst.figures import Figures, figures_from, study_figures
from annotation.bestworst.language_models.beside import beside_from, is_adaptive, study_beside
from annotation.bestworst.language_models.counted import read_models
from annotation.bestworst.language_models.showing import as_sections, as_sentences
from annotation.bestworst.language_models.tables import model_tables
from annotation.bestworst.models import Design, Entry, Judgment, Remade, Tuple
from annotation.bestworst.results import launched_design
from annotation.bestworst.system_rows import entries_of
from annotation.bestworst.wording import answered_under, wording_facts
from annotation.systems import LATEX_FILE
from annotation.systems.latex import latex_tables
from annotation.systems.tables import comparison_tables
from tasks.errors import UserError
from tasks.models import Study
from tasks.models.queue import counted_answer
from tasks.seams import Dataset, Description, Json, Progress

SIMULATED = "Simulated judgments are counted, so these are no findings."


def describe(study: Study, given: Json) -> Description | None:
    return _description(study, given, study_figures(study), "jsonl", study_beside(study))


def assemble(study: Study, given: Json, format: str, progress: Progress) -> Dataset | None:
    counted = read_counted(study)
    figures = figures_from(study, counted)
    models = read_models(study, counted.items)
    if not (description := _description(study, given, figures, format, beside_from(study, counted, models))):
        return None
    extracted = bool(description.facts["extraction"])
    ties = Design.objects.filter(stage__study=study, ties=True).exists()
    tables = [
        scores_table(figures.scalings, sources.media_of_items(study), extracted=extracted),
        judgments_table(counted, entries_of(study), list(figures.by_criterion), ties=ties),
    ]
    if given.get("assisted"):
        if not figures.judged:
            raise UserError(
                "Assisted scores need people's judgments, and only a model has judged. Leave them out."
            )
        description, assisted = with_assisted(study, counted, description, progress)
        tables.append(assisted)
    if sets_with_context(study).exists():
        tables.append(sources.contexts_table(study))
    if models:
        tables += model_tables(models, list(figures.by_criterion), logit=is_adaptive(study))
    if not figures.comparison:
        return Dataset(description, tables)
    tables += [*comparison_tables(figures.comparison), sources.outputs_table(study)]
    caveat = SIMULATED if description.facts["counts"]["simulated_judgments"] else ""
    return Dataset(description, tables, {LATEX_FILE: latex_tables(figures.comparison, caveat)})


def _description(
    study: Study, given: Json, figures: Figures, format: str, models: list[Json]
) -> Description | None:
    """Where a fact needs one scale, it is of the first criterion that was judged."""
    if not figures.judged:
        return _of_models_alone(study, given, figures, models) if models else None
    name, results = next(iter(figures.judged.items()))
    scaling, scale = results.scaling, answered_under(study, list(figures.by_criterion).index(name))
    facts = {
        "design": _design(study, scaling.expected_reliability),
        "scale": {"best": scale.best_label, "worst": scale.worst_label},
        "wording": wording_facts(study),
        "counts": _counts(study, figures),
        "extraction": given.get("extraction"),
        "method": scaling.method,
        "reliability": asdict(scaling.reliability),
        "expected_reliability": scaling.expected_reliability,
        "spread": scaling.spread,
        "warnings": figures.warnings,
        "recompute": f"goldsmith score judgments.{format} --method {scaling.method} --split {scaling.split} "
        f"--seed {study.seed}",
        **criteria_facts(study, figures),
        **comparison_facts(figures),
        **({"models": models} if models else {}),
        **given,
    }
    sections = _sections(facts) | comparison_sections(facts) | as_sections(models)
    return Description(*methods_paragraph(facts, study.seed), facts, sections)


def _of_models_alone(study: Study, given: Json, figures: Figures, models: list[Json]) -> Description:
    scaling = next(iter(figures.scalings.values()))
    counts = {"sets": scaling.sets, "items": scaling.items, "judgments": 0, "simulated_judgments": 0}
    facts = {"wording": wording_facts(study), "counts": counts, "extraction": None, "models": models, **given}
    said = ["No person's judgment is counted, so the dataset has no gold scores.", *as_sentences(models)]
    sections = {"Counts": {"Sets": scaling.sets, "Items": scaling.items, "Judgments by people": 0}}
    return Description(" ".join(said), [], facts, sections | as_sections(models))


def _design(study: Study, reliability: float | None) -> Json | None:
    if not (design := launched_design(study)):
        return None
    facts: Json = {
        name: getattr(design, name)
        for name in ("method", "tuple_size", "question", "best_label", "worst_label")
    }
    facts["answers_wanted"] = design.stage.answers_wanted
    facts["remade"] = Remade.objects.filter(task__stage=design.stage, task__counted__gt=0).exists()
    if design.method in (Design.Method.TOGETHER, Design.Method.PAIRS):
        facts["tuples"] = Tuple.objects.filter(task__stage=design.stage, task__stale=False).count()
    elif design.method == Design.Method.BALANCED:
        rounds = design.rounds.filter(tuples_made__gt=0)
        facts |= rounds.aggregate(tuples=Sum("tuples_made", default=0)) | {"rounds": rounds.count()}
    elif design.method == Design.Method.ADAPTIVE:
        facts |= {
            "most_tuples": design.tuple_count,
            "target": design.target,
            "target_reached": design.target_reached,
            "target_missed": shortfall.missed(design, reliability),
        }
    return facts


def _counts(study: Study, figures: Figures) -> Json:
    """An answer holds a judgment for each criterion."""
    judged = list(figures.judged.values())
    scaling, scores = judged[0].scaling, judged[0].scaling.scores
    shown = scores["appearances"][scores["appearances"] > 0]
    unscored = int(scores["score"].isna().sum())
    loaded = Judgment.objects.filter(
        counted_answer("answer__"), answer__assignment__task__stage__study=study, fingerprint__isnull=False
    )
    if figures.comparison:
        with_systems = Entry.objects.filter(tuple__set__study=study).values("tuple")
        loaded = loaded.exclude(order="0", answer__assignment__member=None, tuple__in=with_systems)
    contexts = sets_with_context(study).count()
    return {
        "sets": scaling.sets,
        "items": scaling.items,
        "withdrawn_items": scaling.withdrawn,
        "unscored_items": unscored,
        "lone_items": scaling.items - len(shown) - unscored,
        "judgments": sum(each.scaling.judgments for each in judged),
        "loaded_judgments": loaded.count(),
        "simulated_judgments": sum(each.simulated for each in judged),
        "unattributed_judgments": sum(each.unattributed for each in judged),
        "annotators": len({name for each in judged for name in each.annotator_names}),
        "tuple_sizes": sorted({size for each in judged for size in each.tuple_sizes}),
        **({"contexts": contexts} if contexts else {}),
        "fewest_appearances": min(shown.tolist(), default=0),
        "most_appearances": max(shown.tolist(), default=0),
    }


def _sections(facts: Json) -> dict[str, Json]:
    design, counts, reliability = facts["design"], facts["counts"], facts["reliability"]
    plan: Json = {"Design": "none; the judgments were collected elsewhere"}
    if design:
        plan = {
            "Design": design["method"],
            "Tuple size": design["tuple_size"] or span(counts["tuple_sizes"][0], counts["tuple_sizes"][-1]),
            "Prompt": facts["wording"]["question"],
        }
    adaptive = design and design["method"] == Design.Method.ADAPTIVE
    if adaptive:
        plan |= {
            "Most tuples": design["most_tuples"],
            "Target expected reliability": design["target"] or "none",
            "Why there are no counting scores": WHY_NO_COUNTS,
        }
        if design["target_missed"]:
            plan["Target reached"] = "no; collection ended first. More judgments would raise the reliability"
    logit: Json = {}
    if facts["expected_reliability"] is not None:
        logit["Expected reliability"] = f"{facts['expected_reliability']:z.4f}"
        logit["Standard deviation of the prior"] = f"{facts['spread']:.3f}"
        logit["Intervals"] = (
            f"90%; in simulated {'adaptive' if adaptive else 'balanced'} designs they covered 90%"
        )
    if facts["warnings"]:
        logit["Warnings"] = " ".join(facts["warnings"])
    if "criteria" in facts:
        plan["First criterion, whose wording and reliability come first"] = facts["criteria"][0]["criterion"]
    correlations = {
        name.title(): "undefined" if reliability[name] is None else f"{reliability[name]:z.4f}"
        for name in ("spearman", "pearson")
    }
    return {
        "Design": plan | {"The best end": facts["scale"]["best"], "The worst end": facts["scale"]["worst"]},
        "Counts": {
            "Sets": counts["sets"],
            "Items": counts["items"],
            **({"Withdrawn items, besides": counts["withdrawn_items"]} if counts["withdrawn_items"] else {}),
            "Items without a score": counts["unscored_items"],
            "Judgments": counts["judgments"],
            "Judgments collected elsewhere": counts["loaded_judgments"],
            "Simulated judgments": counts["simulated_judgments"],
            "Annotators": counts["annotators"] or "not recorded",
            "Appearances of a judged item": span(counts["fewest_appearances"], counts["most_appearances"]),
        },
        "Scores and split-half reliability": {
            "Scoring method": facts["method"],
            **logit,
            **correlations,
            "Split by": reliability["split"],
            "Most splits of a set": reliability["splits"],
            "Every possible split taken": "yes" if reliability["exhaustive"] else "no",
            "Sets with a correlation": reliability["sets_used"],
            "Splits without one, left out": reliability["undefined"],
            "To recompute": facts["recompute"],
        },
    }
