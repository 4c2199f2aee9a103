"""The API's OpenAPI description, which anyone may read."""

from functools import cache

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request
from rest_framework.response import Response

from tasks.rest.base import Endpoint, operation
from tasks.seams import Json


@cache
def described() -> Json:
    return SchemaGenerator().get_schema(public=True)


class Schema(Endpoint):
    authentication_classes = []

    @operation("get_schema", {200: OpenApiTypes.OBJECT})
    def get(self, request: Request) -> Response:
        """This document. It alone needs no token."""
        return Response(described())
