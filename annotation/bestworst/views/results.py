"""The results page: reliability, the spread of scores, and the ranked items."""

from functools import partial
from typing import TYPE_CHECKING, Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from annotation.aggregation.bestworst.assisted.options import LABEL
from annotation.aggregation.models.epsilon import EPSILONS
from annotation.aggregation.texts.choices import has_encoder_extra
from annotation.bestworst.encoders import study_encoder
from annotation.bestworst.items.answers import origins_of
from annotation.bestworst.kept_results import ASSISTED, SCORES, Scored
from annotation.bestworst.language_models.showing import scores_sentence, system_cells
from annotation.bestworst.views.curve import curve
from annotation.bestworst.wording import answered_under
from annotation.systems.numbers import score_text
from tasks.models import Member, Role, Study
from tasks.studies.progress import stage_progress
from tasks.views.access import study_view
from tasks.views.preparing import show_prepared

if TYPE_CHECKING:
    from annotation.aggregation.bestworst.scaling import Scaling

ROWS_A_PAGE = 50


@study_view(Role.MANAGER, Role.RESEARCHER, study_type="best-worst")
def page(request: HttpRequest, member: Member) -> HttpResponse:
    chosen = {name: request.GET[name] for name in ("method", "split", "epsilon") if request.GET.get(name)}
    context = partial(_context, request, member.study)
    if chosen.get("method") == "assisted":
        # Even a small study's take seconds, and an encoder must not be loaded into the server.
        chosen |= {"encoder": request.GET["encoder"]} if request.GET.get("encoder") else {}
        return show_prepared(
            request, member, ASSISTED, chosen, "bestworst/results.html", context, small=False
        )
    return show_prepared(request, member, SCORES, chosen, "bestworst/results.html", context)


def _context(request: HttpRequest, study: Study, scored: Scored) -> dict[str, Any]:
    from annotation.bestworst.results import launched_design
    from annotation.bestworst.views.histogram import histogram
    from annotation.systems.charts import charts

    figures = scored.figures
    names = list(figures.by_criterion)
    name = request.GET.get("criterion", "")
    if name not in figures.judged:
        name = next(iter(figures.judged or names))
    results = figures.by_criterion[name]
    scaling, launched = results.scaling, launched_design(study)
    context: dict[str, Any] = {
        "results": results,
        "scaling": scaling,
        "reliability": scaling.reliability,
        "problem": scored.problem,
        "design": answered_under(study, names.index(name)),
        "criterion": name,
        "criteria": list(figures.judged) if len(names) > 1 else [],
        "figures": figures,
        "charts": figures.comparison and charts(figures.comparison),
        "progress": launched and stage_progress(launched.stage),
        "shortfall": scored.shortfall,
        "simulated": results.simulated,
        "models": scored.models,
        "model_scores": [(row, scores_sentence(row), system_cells(row)) for row in scored.models],
        "epsilons": EPSILONS.items(),
    }
    if scaling.assistance:
        context |= {"assisted_label": LABEL, "encoder": has_encoder_extra() and study_encoder(study)}
    if scaling.judgments:
        scores = scaling.scores
        judged = scores["score"][scores["appearances"] > 0]
        context |= _table(request, study, scaling)
        context |= {
            "histogram": histogram(judged.to_numpy(), scaling.method) if len(judged) else None,
            "curve": results.history and curve(results.history, launched.target if launched else None),
            "judged": len(judged),
            "unscored": int((~scores["judged"] if scaling.assistance else scores["score"].isna()).sum()),
        }
    return context


def _table(request: HttpRequest, study: Study, scaling: "Scaling") -> dict[str, Any]:
    scores, query = scaling.scores, request.GET.get("q", "").strip()
    if query:
        wanted = query.casefold()
        pairs = zip(scores["set"].tolist(), scores["item"].tolist(), strict=True)
        scores = scores.loc[[wanted in item.casefold() or wanted in name.casefold() for name, item in pairs]]
    shown = Paginator(range(len(scores)), ROWS_A_PAGE).get_page(request.GET.get("page"))
    part = scores.iloc[list(shown)]
    rows = part.astype(object).where(part.notna(), None).to_dict("records")
    origins = origins_of(study, [row["id"] for row in rows])
    for row in rows:
        row.update(origins.get(row["id"], {}).items())
        if row["score"] is not None:
            row["score"] = score_text(row["score"], 0 if scaling.method == "counts" else 3)
        if row.get("low") is not None:
            row["interval"] = f"{score_text(row['low'], 2)} to {score_text(row['high'], 2)}"
    return {"query": query, "shown": shown, "rows": rows}
