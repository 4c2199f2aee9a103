"""The concept map, the statements about one pair, and the GraphML file."""

from functools import partial
from io import BytesIO
from typing import TYPE_CHECKING

from django.http import FileResponse, HttpRequest, HttpResponse, JsonResponse

from ranking.corpus.settings import lacks_small_sets
from ranking.maps import kept_map, revisions
from ranking.maps.ranker_scores import start_scoring
from tasks import audit
from tasks.models import Member, Role, Study
from tasks.seams import Json
from tasks.views.access import study_view
from tasks.views.preparing import show_prepared

if TYPE_CHECKING:
    from ranking.maps.links import ConceptMap

map_view = study_view(Role.MANAGER, Role.RESEARCHER, study_type="best-worst")


@map_view
def page(request: HttpRequest, member: Member) -> HttpResponse:
    context = partial(_context, member.study)
    return show_prepared(request, member, kept_map.MAP, {}, "ranking/map.html", context)


def _context(study: Study, concept_map: "ConceptMap") -> Json:
    from ranking.maps import contents

    # An earlier map cannot tell whether the ranker's scores of today are complete.
    if concept_map.unscored_by and concept_map.ranker_revision == revisions.of_ranker(study):
        start_scoring(study, concept_map.unscored_by)
    graph = {"edges": contents.edges(concept_map), "bases": contents.bases(concept_map)}
    return {
        "map": concept_map,
        "graph": graph | {"concepts": contents.concepts(study)},
        "lacks_small_sets": lacks_small_sets(study),
    }


@map_view
def pair(request: HttpRequest, member: Member) -> JsonResponse:
    from ranking.maps import contents

    first, second = (request.GET.get(name, "") for name in ("first", "second"))
    return JsonResponse(
        {"rankings": contents.pair_rankings(kept_map.last_drawn(member.study), first, second)}
    )


@map_view
def graphml(request: HttpRequest, member: Member) -> FileResponse:
    return as_file(member, as_shown="shown" in request.GET)


def as_file(member: Member, *, as_shown: bool = False) -> FileResponse:
    """The page's button saves the map that is on the screen, since a download can show no progress."""
    from ranking.maps.graphml import as_graphml

    file = BytesIO(as_graphml((kept_map.last_drawn if as_shown else kept_map.current)(member.study)))
    name = f"{member.study.name}-map.graphml"
    audit.record(member.study, audit.Kind.EXPORT, f"Downloaded {name}", actor=member.person)
    return FileResponse(file, as_attachment=True, filename=name, content_type="application/graphml+xml")
