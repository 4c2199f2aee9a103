"""What people do on the pages of the narrative tasks. A phrase is named by its words, as they see them."""

from tests.browser.steps import button, wait_until_saved

SUMMARY, EXCERPT = ".align-abstract", ".align-narrative"
# The number of a link stands inside the word with which it starts.
_WORDS = "(words) => words.map((word) => word.lastChild.textContent)"


def ends_of(page, side, phrase):
    """The middles of a phrase's first and last word, once they are in view."""
    words, wanted = page.locator(f"{side} .passage[tabindex] .word"), phrase.split()
    texts = words.evaluate_all(_WORDS)
    [first] = [at for at in range(len(texts)) if texts[at : at + len(wanted)] == wanted]
    words.nth(first).evaluate("(word) => word.scrollIntoView({block: 'center'})")
    boxes = [words.nth(at).bounding_box() for at in (first, first + len(wanted) - 1)]
    return [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 3) for box in boxes]


def drag(page, side, phrase, backwards=False):
    start, end = ends_of(page, side, phrase)[:: -1 if backwards else 1]
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def link(page, summary, excerpt, backwards=False):
    drag(page, SUMMARY, summary, backwards)
    drag(page, EXCERPT, excerpt, backwards)
    page.get_by_role("button", name="Link", exact=True).click()


def swipe(page, start, end):
    """A finger's stroke, which the browser may take for scrolling."""
    screen = page.context.new_cdp_session(page)
    for step in range(7):
        x, y = (one + (other - one) * step / 6 for one, other in zip(start, end, strict=True))
        event = {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        screen.send("Input.dispatchTouchEvent", event)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def listed_links(page):
    phrases = page.get_by_role("list", name="Your links").locator(".link-phrase").all_text_contents()
    return list(zip(phrases[::2], phrases[1::2], strict=True))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def submit(page):
    button(page, "Submit").click()
    wait_until_saved(page)
    # For a moment the page ignores the pointer, in case that was half of a double click.
    page.wait_for_selector("body:not(.settling)")
