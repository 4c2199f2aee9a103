import pytest
from playwright.sync_api import expect

from annotation.bestworst.models import Design
from tests.browser import steps
from tests.helpers import best_worst_study


@pytest.mark.django_db(transaction=True)
def test_neither_old_figures_nor_a_hidden_field_mislead_the_manager(page_of):
    study = best_worst_study(12, launch=False, method="balanced")
    page = page_of(study.members.get(role="manager"), **steps.PHONE)
    page.goto(study.get_absolute_url())
    steps.open_tab(page, "Design")
    expect(page.locator("#work")).to_contain_text("24 tuples × 3")
    assert not steps.scrolls_sideways(page)

    page.route("**" + page.locator("#design").get_attribute("data-work"), lambda route: route.abort())
    steps.fill(page, {"Number of tuples": -1})
    expect(page.locator("#work")).to_contain_text("cannot be shown")
    page.get_by_role("radio", name="Partition").check()
    expect(page.get_by_label("Number of tuples")).to_be_hidden()
    steps.send_form(page, "Save")
    assert Design.objects.get().method == "partition"
