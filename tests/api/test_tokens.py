import pytest
from django.test import Client
from playwright.sync_api import expect

from tasks.accounts import tokens
from tasks.models import Token
from tests.helpers import best_worst_study, member, team


def status_with(secret):
    return Client().get("/api/v1/studies/", headers={"Authorization": f"Bearer {secret}"}).status_code


def test_the_account_page_shows_a_token_once_and_revokes_it(page_of):
    page = page_of(member(best_worst_study(4)))
    page.goto("/account/")
    page.get_by_label("What is the new token for?").fill("<b>Nightly")
    page.get_by_role("button", name="Make a token").click()
    secret = page.get_by_label("Copy your new token").input_value()
    assert status_with(secret) == 200
    assert secret.removeprefix("goldsmith_") not in str(Token.objects.values().get())
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("already")
    expect(page.get_by_text("last used")).to_be_visible()
    assert secret not in page.content()
    page.get_by_role("button", name="Revoke <b>Nightly").click()
    expect(page.get_by_role("status")).to_contain_text("is revoked")
    assert status_with(secret) == 401


@pytest.mark.django_db
def test_the_page_refuses_bad_labels_and_leaves_other_peoples_tokens_alone(client):
    ann, bob = team(best_worst_study(4), 2)
    secret = tokens.issue(ann.person, "mine")[1]
    client.force_login(bob.person)
    for sent in ({"revoke": "mine"}, {"revoke": "\0"}, {"label": "\0"}, {"label": "x" * 61}):
        response = client.post("/account/", sent)
        assert response.status_code == 400 or response.context["token_problem"]
    assert status_with(secret) == 200 and Token.objects.count() == 1
