import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.exports.studies import flat, rehearsed

pytestmark = pytest.mark.django_db(transaction=True)


def test_from_results_to_a_download_and_a_copied_paragraph(tmp_path, page_of):
    study = rehearsed(tmp_path, [row | {"note": "x" * 40_000} for row in flat(4)])
    page = page_of(study.members.get(role="manager"), permissions=["clipboard-read", "clipboard-write"])
    page.goto(f"/studies/{study.name}/scores/")
    page.get_by_role("link", name="Export the dataset").click()

    page.get_by_label("Excel").check()
    page.get_by_role("button", name="Download zip").click()
    expect(page.get_by_role("alert")).to_contain_text("an Excel cell holds at most")

    page.get_by_label("Parquet").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download zip").click()
    assert download.value.suggested_filename == "trial-parquet.zip"
    expect(page.get_by_role("alert")).to_be_hidden()
    sheet = json.loads(zipfile.ZipFile(download.value.path()).read("datasheet.json"))

    page.get_by_role("button", name="Copy with references").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").split("\n\n") == [
        sheet["methods"],
        *sheet["references"],
    ]
