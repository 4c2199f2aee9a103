"""The API's routes for training a ranker and fetching it."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from ranking import study_rankers
from ranking.learning.choices import MODELS, SPLITS
from ranking.views.ranker import as_file
from tasks.rest.base import READERS, StudyEndpoint, operation
from tasks.rest.inputs import Input
from tasks.rest.jobs import StartedSerializer, started
from tasks.rest.paging import PageQuery, page, page_of


class Training(Input):
    model = serializers.ChoiceField(MODELS, default="context")
    split = serializers.ChoiceField(SPLITS, default="sets")


class Train(StudyEndpoint):
    study_type = "best-worst"

    @operation("train", {202: StartedSerializer}, body=Training)
    def post(self, request: Request, study: str) -> Response:
        """Train a ranker on a Best-Worst study's scores. It replaces the one of the same model and split."""
        return started(study_rankers.start_training(self.study, **Training.read(request.data)))


class RankerSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    model = serializers.ChoiceField(MODELS)
    judgments = serializers.IntegerField(help_text="Behind the scores that it learned from.")
    simulated = serializers.IntegerField(help_text="How many of the judgments.")
    trained_at = serializers.DateTimeField()
    report = serializers.DictField(help_text="The held-out figures, as `goldsmith train --json` prints them.")


class Rankers(StudyEndpoint):
    roles, study_type = READERS, "best-worst"

    @operation("list_rankers", {200: page_of(RankerSerializer)}, query=PageQuery)
    def get(self, request: Request, study: str) -> Response:
        """A Best-Worst study's trained rankers, oldest first."""
        return page(request, self.study.rankers.defer("saved"), RankerSerializer)


class RankerFile(StudyEndpoint):
    roles, study_type = READERS, "best-worst"

    @operation("download_ranker", {200: OpenApiTypes.OBJECT})
    def get(self, request: Request, study: str, ranker: int) -> HttpResponse:
        """The file that `goldsmith rank` reads."""
        return as_file(get_object_or_404(self.study.rankers, id=ranker), self.person)


urlpatterns = [
    path("studies/<slug:study>/train/", Train.as_view()),
    path("studies/<slug:study>/rankers/", Rankers.as_view()),
    path("studies/<slug:study>/rankers/<int:ranker>/file/", RankerFile.as_view()),
]
