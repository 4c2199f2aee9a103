"""What every route of the API shares: a token, a role in the study, and a description in the schema."""

from collections.abc import Callable, Sequence
from typing import Any, cast

from django.http.response import HttpResponseBase
from django.utils.cache import add_never_cache_headers
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import extend_schema
from rest_framework import authentication, exceptions, negotiation, renderers
from rest_framework.request import Request
from rest_framework.views import APIView

from tasks.accounts import tokens
from tasks.models import Member, Person, Role, Study
from tasks.rest import errors
from tasks.rest.inputs import JsonObjectParser

READERS = (Role.MANAGER, Role.RESEARCHER)


class BearerToken(authentication.BaseAuthentication):
    """A browser's session is no way in, so no other site can make it call the API."""

    def authenticate(self, request: Request) -> tuple[Person, None]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise exceptions.NotAuthenticated(
                "Send the header “Authorization: Bearer TOKEN”. Your account page makes tokens."
            )
        if not (person := tokens.holder(secret.strip())):
            raise exceptions.AuthenticationFailed("That token is unknown, or was revoked.")
        return person, None


class BearerTokenScheme(OpenApiAuthenticationExtension):
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class AlwaysJson(negotiation.DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class Described(AutoSchema):
    def get_tags(self) -> list[str]:
        return []

    def get_description(self) -> str:  # type: ignore[override]
        said, view = super().get_description(), self.view
        return f"{said}\n\nRoles: {', '.join(view.roles)}." if isinstance(view, StudyEndpoint) else said


class Endpoint(APIView):
    authentication_classes: Sequence[Any] = [BearerToken]
    permission_classes: Sequence[Any] = []
    parser_classes: Sequence[Any] = [JsonObjectParser]
    renderer_classes = [renderers.JSONRenderer]
    content_negotiation_class = AlwaysJson
    metadata_class = None
    schema = Described()
    most_bytes = 2 * 1024**2

    @property
    def person(self) -> Person:
        return cast(Person, self.request.user)

    def handle_exception(self, exc: Exception) -> Any:
        if (response := errors.explain(exc)) is None:
            raise exc
        return response

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        add_never_cache_headers(cast(HttpResponseBase, response))
        return super().finalize_response(request, response, *args, **kwargs)


class StudyEndpoint(Endpoint):
    """As on the pages, someone outside the study gets 404, and a member in another role 403."""

    roles: Sequence[str] = (Role.MANAGER,)
    study_type: str | None = None
    member: Member
    study: Study

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        member = self.person.memberships.select_related("study").filter(study__name=kwargs["study"]).first()
        if member is None:
            raise exceptions.NotFound("You are in no study of that name.")
        if self.study_type not in (None, member.study.type):
            raise exceptions.NotFound(f"Only a {self.study_type} study has this route.")
        if member.role not in self.roles:
            raise exceptions.PermissionDenied(f"This is for a study's {'s and '.join(self.roles)}s.")
        self.member, self.study = member, member.study


def operation(
    name: str, responses: dict[Any, Any], *, body: Any = None, query: Any = None
) -> Callable[[Any], Any]:
    """Describe a method in the schema. Generated clients name their functions by `name`."""
    return extend_schema(
        operation_id=name,
        request=body,
        parameters=[query] if query else None,
        responses=responses | {"4XX": errors.ErrorSerializer, "5XX": errors.ErrorSerializer},
    )
