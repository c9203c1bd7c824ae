"""The page as a reader meets it, in headless Chromium."""

import dataclasses
import shutil

import pytest

from spanbridge import Document
from spanbridge.view import notebook_html, page_html
from tests.view.samples import GOLD, PREDICTED, document, long_document

sync_api = pytest.importorskip("playwright.sync_api", reason="needs Playwright (the dev extra)")

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# The text at each arrow's two ends, and how often an arrow is over a word or off the sheet.
GEOMETRY = """() => {
  const sheet = document.getElementById("arrows").getBoundingClientRect();
  const words = [...document.querySelectorAll("#text span:not(.break)")].flatMap((span) =>
    [...span.getClientRects()].map((box) => ({ box, text: span.textContent })));
  const within = ({ x, y }, slack) => words.filter(({ box }) =>
    box.left - slack <= sheet.x + x && sheet.x + x <= box.right + slack &&
    box.top - slack < sheet.y + y && sheet.y + y < box.bottom + slack);
  let faults = 0;
  const ends = [...document.querySelectorAll("#arrows .line")].map((line) => {
    const length = line.getTotalLength();
    for (let at = 0; at < length; at += 9) {
      const point = line.getPointAtLength(at);
      if (within(point, 0).length || point.x < 0 || point.x > sheet.width || point.y < 0) faults++;
    }
    return [0, length].map((at) => within(line.getPointAtLength(at), 7).map(({ text }) => text));
  });
  return { ends, faults };
}"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("needs chromium on PATH")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def show(browser, tmp_path):
    """Open a page from a file. It may log no error and ask for no other resource."""
    page = browser.new_page(viewport={"width": 1300, "height": 800})
    file, faults = tmp_path / "page.html", []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))

    def call(markup):
        file.write_text(markup, encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield call
    page.close()
    assert not faults


def piece(page, text):
    return page.locator("#text").get_by_text(text, exact=True).first


def anaphors(page, kind=None):
    rows = f"#links [data-kind={kind}]" if kind else "#links"
    return page.locator(f"{rows} b").all_text_contents()


def test_arrows_run_from_anaphor_to_antecedent_despite_emoji(show):
    page = show(page_html([PREDICTED]))
    assert page.text_content("#text") == PREDICTED.text
    ends = page.evaluate(GEOMETRY)["ends"]
    expected = [
        ("The door", "the house"),
        (" light", "the porch"),
        (" owner", "A dog"),
        ("Another dog", "A dog"),
    ]
    for (tail, head), (anaphor, antecedent) in zip(ends, expected, strict=True):
        assert anaphor in tail and antecedent in head


def test_an_arrow_to_an_outer_mention_does_not_end_over_an_inner_one(show):
    outer, inner = "a map of the northern islands", "the northern islands"
    phrases = [[outer], [inner], ["The ink"], ["The coast"]]
    links = [("The ink", outer), ("The coast", inner)]
    page = show(page_html([document(f"See {outer}. The ink. The coast.", phrases, links)]))
    assert [head for _, head in page.evaluate(GEOMETRY)["ends"]] == [["a map of "], [inner]]


def test_details_on_hover_and_on_keyboard_focus(show):
    page = show(page_html([PREDICTED]))
    assert page.is_hidden("#card")
    piece(page, "The door").hover()
    details = page.locator("#card dd").all_text_contents()
    assert details == ["entity-meronomy", "0.90", "building-part", "We 0.04"]
    page.mouse.move(0, 0)
    assert page.is_hidden("#card")
    page.focus("#threshold")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    assert "the porch light → the porch" in page.inner_text("#card")
    page.keyboard.press("Enter")
    assert "the porch" in page.text_content("#status")
    page.keyboard.press("Escape")
    assert page.is_hidden("#card")


def test_the_slider_and_the_legend_hide_links(show):
    page = show(page_html([PREDICTED]))
    assert page.locator("#arrows g").count() == 4
    page.fill("#threshold", "0.6")
    assert anaphors(page) == ["The door", "Another dog"]
    page.click("#legend [data-kind=comparison]")
    assert anaphors(page) == ["The door"]
    assert page.locator("#arrows g").count() == 1


def test_a_click_marks_coreference_and_another_moves_outwards(show):
    page = show(page_html([PREDICTED]))
    piece(page, "the house").click()
    assert page.text_content("#status").startswith("2 mentions")
    assert page.locator(".chain").count() == 2
    assert page.is_hidden("#card")
    for ending in (": Its", ": Its owner", "for its coreference."):
        piece(page, "Its").click()
        assert page.text_content("#status").endswith(ending)
    assert page.locator(".chain").count() == 0


def test_gold_against_predicted_follows_the_slider(show):
    page = show(page_html([PREDICTED], [GOLD]))
    kinds = ("right", "wrong", "spurious", "missed")
    found = [anaphors(page, kind) for kind in kinds]
    assert found == [["The door", "Another dog"], ["the porch light"], ["Its owner"], ["one"]]
    assert page.locator("#arrows .badge").all_text_contents() == ["✓", "≠", "✕", "?", "✓"]
    page.locator("#arrows [data-kind=wrong]").focus()
    assert page.locator("#card dd").all_text_contents()[:2] == ["≠ wrong antecedent", "the house"]
    page.fill("#threshold", "0.6")
    assert anaphors(page, "missed") == ["the porch light", "one"]
    assert page.locator("#legend b").all_text_contents() == ["2", "0", "0", "2"]


def test_the_document_list_on_wide_and_narrow_windows(show):
    page = show(page_html([PREDICTED, Document("empty", "")]))
    page.locator("nav button", has_text="empty").click()
    assert (page.text_content("#text"), page.text_content("#count")) == ("", "0 links")
    page.set_viewport_size({"width": 400, "height": 700})
    page.select_option("#chooser", label="walk")
    assert page.text_content("#count") == "4 links"


def test_arrows_keep_off_the_words_of_a_long_document_as_the_window_narrows(show):
    page = show(page_html([long_document()]))
    for width in (1300, 360):
        page.set_viewport_size({"width": width, "height": 800})
        for _ in range(3):
            page.evaluate("new Promise(requestAnimationFrame)")
        geometry = page.evaluate(GEOMETRY)
        assert (len(geometry["ends"]), geometry["faults"]) == (25, 0)
        assert all(tail and head for tail, head in geometry["ends"])
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_dark_mode_swaps_ink_and_paper(show):
    page = show(page_html([PREDICTED]))
    red = "(name) => +getComputedStyle(document.body)[name].match(/\\d+/)[0]"
    for scheme, sign in (("light", 1), ("dark", -1)):
        page.emulate_media(color_scheme=scheme)
        assert sign * (page.evaluate(red, "backgroundColor") - page.evaluate(red, "color")) > 150


def test_markup_stays_text(show):
    markup = '</script><!--<img src="x"><i>&amp; {{ 1 }}</i>'
    links = [(markup, "A tag", 0.5, (markup,), f"rule:{markup}")]
    marked = document(f"A tag: {markup}", [["A tag"], [markup]], links, id=markup)
    page = show(page_html([marked, marked]))
    page.locator("#arrows g").focus()
    assert (page.text_content("#text"), page.text_content("h1")) == (marked.text, markup)
    assert page.locator("#card dd").all_text_contents() == [markup, "0.50", markup]
    assert page.locator("img, i").count() == 0


def test_outputs_in_one_notebook_keep_apart(show):
    other = dataclasses.replace(PREDICTED, id='"quoted" & <b>')
    cells = notebook_html(PREDICTED) + notebook_html(other)
    page = show(f'<meta charset="utf-8"><p id="text">host</p>{cells}')
    first, second = (page.frame_locator("iframe").nth(at) for at in (0, 1))
    first.locator("#threshold").fill("0.9")
    assert [frame.locator("#count").text_content() for frame in (first, second)] == [
        "1 link",
        "4 links",
    ]
    assert second.locator("h1").text_content() == other.id
    assert page.text_content("#text") == "host"
