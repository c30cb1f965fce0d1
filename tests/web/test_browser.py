"""Each job from start to end in headless Chromium. Without a browser, the tests fail."""

import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest
from helpers import run_command
from playwright.sync_api import expect, sync_playwright

import polysemy

pytestmark = pytest.mark.slow
TIMEOUT_MS = 180_000
PHONE_WIDTH, DESKTOP_WIDTH = 360, 1200
NORMS_SQL = """
    select lemma as "Word", round(log10(n_tagged_all_pos), 3) as "Zipf" from lemma_usage
    where regexp_full_match(lemma, '[a-z]{3,5}') and n_tagged_all_pos > 10 order by lemma
"""


@pytest.fixture(scope="module")
def database(real_database, tmp_path_factory):
    return shutil.copy(real_database, tmp_path_factory.mktemp("browser") / "polysemy.duckdb")


@pytest.fixture(scope="module")
def context(start_server, database):
    expect.set_options(timeout=TIMEOUT_MS)
    with start_server(database) as (_, url), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(base_url=url)
        context.set_default_timeout(TIMEOUT_MS)
        yield context


@pytest.fixture
def page(context):
    """A tab. A script error or a violation of the Content-Security-Policy fails the test."""
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda entry: "Security Policy" in entry.text and errors.append(entry.text))
    yield page
    page.close()
    assert not errors


def check_layout(page):
    """Assert that `page` fits both widths, and that each of its controls has a name."""
    for width in (PHONE_WIDTH, DESKTOP_WIDTH):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url
    unnamed_controls = page.locator("input:not([type=hidden]), select, textarea").evaluate_all(
        "controls => controls.filter(c => !c.labels.length && !c.ariaLabel).map(c => c.name)"
    )
    assert not unnamed_controls, page.url


def download_file(page, name):
    with page.expect_download() as event:
        page.get_by_role("link", name=name).click()
    event.value.save_as(path := Path("downloads", event.value.suggested_filename))
    return path


def test_look_up_by_keyboard(page):
    page.goto("/")
    check_layout(page)
    expect(page.get_by_role("combobox")).to_be_focused()
    page.keyboard.type("batted")
    expect(page.get_by_role("option").first).to_have_text("bat from batted")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url("**/word/bat")
    expect(page.locator(".verdict")).to_contain_text("A homonym")
    animal = page.locator(".meaning", has_text="flying animal")
    expect(animal.locator(".tree")).to_be_hidden()
    animal.locator("summary").press("Enter")
    page.wait_for_url("**/word/bat?open=*")
    page.reload()
    expect(animal.locator(".tree")).to_be_visible()
    page.get_by_role("link", name="Picture").click()
    assert download_file(page, "picture: PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("word", ["aardvark", "bat", "break", "24/7"])
def test_views_fit_both_widths(page, word):
    page.goto(f"/word/{word}?open=1,2,3")
    for url in page.locator(".tabs a").evaluate_all("links => links.map(link => link.href)"):
        check_layout(page)
        page.goto(url)
        expect(page.locator("h1")).to_have_text(word)
    check_layout(page)


def test_pick_stimuli(page, context, database):
    with polysemy.connect(database) as connection:
        connection.sql(NORMS_SQL).pl().write_csv("norms.csv")
    page.goto("/stimuli")
    page.get_by_label("Frequency list").set_input_files("norms.csv")
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("Words per group").fill("ten")
    page.keyboard.press("Enter")
    expect(page.locator("#n[aria-invalid]")).to_be_focused()
    check_layout(page)
    page.get_by_label("Words per group").fill("10")
    page.keyboard.press("Enter")
    words = page.locator(".pick-word a")
    expect(words).to_have_count(20)
    first_words, first_url = words.all_inner_texts(), page.url

    page.get_by_role("link", name=f"Reject {first_words[4]}", exact=True).press("Enter")
    expect(page.locator(".replacement s")).to_have_text(first_words[4])
    expect(page.locator(".replacement .reject")).to_be_focused()
    check_layout(page)
    with context.new_page() as other_tab:
        other_tab.goto(first_url)
        expect(other_tab.locator(".pick-word a")).to_have_text(first_words)

    run_command(*shlex.split(page.locator("#command").inner_text())[1:])
    for path in ("picks.xlsx", download_file(page, "Picks: Excel")):
        assert pl.read_excel(path, engine="openpyxl")["Word"].to_list() == words.all_inner_texts()
    assert pl.read_csv(download_file(page, "Materials: CSV"))["lemma"].n_unique() == 20
    assert pl.read_csv(download_file(page, "Questionnaire: CSV"))["lemma"].n_unique() == 10
    assert "we rejected 1 word" in download_file(page, "Methods paragraph").read_text()
    page.go_back()
    expect(words).to_have_text(first_words)


def test_score_list(page):
    page.goto("/score")
    with Path("large.txt").open("wb") as file:
        file.truncate(50_000_001)
    page.get_by_label("Or a file").set_input_files("large.txt")
    expect(page.get_by_role("alert")).to_contain_text("The limit is 50 MB")
    page.get_by_label("Words, one per line").fill("bat\nlamb")
    page.get_by_role("button", name="Score").click()
    expect(page.locator(".scores")).to_contain_text("flying animal")
    check_layout(page)
    assert pl.read_csv(download_file(page, "CSV"))["lemma"].to_list() == ["bat", "lamb"]


def test_read_text(page):
    page.goto("/text")
    page.get_by_label("Text", exact=True).fill("Bats flew out of the cave. He swung the bat.")
    page.get_by_role("button", name="Mark the homonyms").click()
    page.get_by_role("button", name="flying animal").press("Enter")
    alternatives = page.locator(":popover-open")
    expect(alternatives).to_contain_text("sports club")
    check_layout(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("2 uses of bat")
    expect(page.locator(".section")).to_have_count(2)
    check_layout(page)


def test_browse_patterns_and_report(page):
    page.goto("/patterns")
    check_layout(page)
    page.get_by_role("link", name="tree / wood").click()
    page.wait_for_url("**/patterns/tree/wood")
    check_layout(page)
    page.get_by_role("link", name="oak", exact=True).click()
    expect(page.locator(".closing", has_text="Regular patterns")).to_contain_text("tree / wood")
    page.goto("/patterns")
    page.get_by_role("link", name="report on").click()
    expect(page.locator("figure img").first).to_be_visible()


def test_regroup_rebuild_and_restore(page, database):
    page.goto("/regroup/crane")
    page.get_by_label("stretch (the neck)").select_option(label="3. new meaning")
    page.get_by_label("Name of meaning 3").fill("<b>neck</b>")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".meaning h2", has_text="<b>neck</b>")).to_be_visible()
    run_command("build", "--cutoff", "70", "--db", database)
    page.goto("/word/crane?view=pi")
    expect(page.locator("main")).to_contain_text("top 70 bins")
    page.get_by_role("button", name="Restore the original").click()
    expect(page.locator(".meaning")).to_have_count(2)
