"""Judging a tuple in a browser. Rows count from 0."""

from tests.browser.steps import button


def shown(page):
    return page.locator(".judge-items p").all_text_contents()


def picked(page):
    """The texts that are marked as best and as worst."""
    rows = [f".judge-items li:has(.judge-{end}[aria-pressed=true]) p" for end in ("best", "worst")]
    return tuple(text for row in rows for text in page.locator(row).all_text_contents())


def pick(page, best, worst):
    """Presses the keys that are printed on the controls, and returns the two texts."""
    for end, row in [("best", best), ("worst", worst)]:
        page.keyboard.press(page.locator(f".judge-{end} kbd").nth(row).text_content().lower())
    items = shown(page)
    return items[best], items[worst]


def by_keyboard(page, best, worst):
    texts = pick(page, best, worst)
    page.keyboard.press("Enter")
    return texts


def by_touch(page, best, worst):
    items = shown(page)
    page.locator(".judge-best").nth(best).tap()
    page.locator(".judge-worst").nth(worst).tap()
    button(page, "Submit").tap()
    return items[best], items[worst]
