"""Looking up, regrouping and browsing words, on the invented wordnet."""

import shutil
from unittest import mock

import pytest
import tiny
from helpers import execute_sql, query_database, start_lock_holder

from polysemy.lexicon import session

MARKUP = '<img src=x onerror="alert(1)"> & `co`'
BIRD, MACHINE, VERB = (
    f"sense-{tiny.get_sense_key(label)}" for label in ("crane.animal", "crane.tool", "crane.verb")
)


def get_groups(database):
    query = "select label, count(*) from meaning_overrides group by all order by all"
    return query_database(database, query)


def regroup_crane(client, first_label="bird", status=200):
    """Make the bird one meaning of `crane`, and the other two senses another."""
    values = {BIRD: "1", MACHINE: "2", VERB: "2", "label-1": first_label, "label-2": "lift"}
    return client.submit_form(client.open_page("/regroup/crane"), values, status=status)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("CRA", [("crane", None)]),
        ("cranes", [("crane", "cranes")]),
        ("craning", [("crane", "craning")]),
        ("sea tr", [("sea trout", None)]),
        ("ro", [("robot", None), ("root", None)]),
        ("", []),
        ("'; --\0", []),
    ],
)
def test_suggestions(client, query, expected):
    suggestions = client.get("/suggest", params={"q": query}).json()
    assert [(row["word"], row["form"]) for row in suggestions] == expected


def test_search_resolves_inflected_form(client):
    page = client.open_page("/word?q=Lambs")
    assert page.get_texts("h1") == ["lamb"]
    assert "Lambs is the plural of lamb." in page.get_texts(".remark")
    assert any(text.endswith("a young sheep") for text in page.get_texts(".tree .gloss"))


def test_unknown_word_links_to_similar_word(client):
    assert client.open_page("/word/crame", 404).select_one(".verdict a")["href"] == "/word/crane"
    page = client.open_page("/word/%3Cb%3E%2F%00x", 404)
    assert page.get_texts("h1") == ["<b>/\ufffdx"] and not page.select("h1 b")


@pytest.mark.slow_after(1)
@pytest.mark.parametrize("word", ["lamb", "tall", "mole", "'hood", "café", "sea trout"])
def test_each_view_of_a_word_renders(client, word):
    first_page = client.open_page(f"/word/{word}")
    for link in first_page.select(".tabs a"):
        page = client.open_page(link["href"])
        assert page.get_texts("h1") == [word]
        assert page.select_one(".tabs [aria-current]")["href"] == link["href"]


@pytest.mark.slow
def test_picture_is_downloaded(client):
    response = client.get("/picture/pdf/café")
    assert response.content.startswith(b"%PDF")
    assert response.headers["content-disposition"].endswith("caf%C3%A9.pdf")
    client.open_page("/picture/exe/lamb", 404)


@pytest.mark.slow
def test_regroup_and_restore(create_client, db):
    client = create_client(db)
    page = regroup_crane(client, MARKUP)
    assert get_groups(db) == [(MARKUP, 1), ("lift", 2)]
    assert {text[2:] for text in page.get_texts(".meaning h2")} == {MARKUP, "lift"}
    assert not page.select("main img")
    assert not client.submit_form(page, {"restore": "1"}).select(".notice")
    assert get_groups(db) == []


@pytest.mark.slow_after(1)
@pytest.mark.parametrize("label", [" ", "NA", "x" * 201])
def test_invalid_label_keeps_the_form(create_client, db, label):
    client = create_client(db)
    values = {BIRD: "3", "label-3": label, "label-1": "kept"}
    page = client.submit_form(client.open_page("/regroup/crane"), values, status=422)
    assert [*page.get_errors()] == ["label-3"]
    assert page.find(id="label-1")["value"] == "kept"
    assert page.find(id=BIRD).select_one("[selected]")["value"] == "3"
    assert get_groups(db) == []


@pytest.mark.slow
def test_outdated_form_does_not_overwrite_another_tab(create_client, db):
    client = create_client(db)
    outdated_page = client.open_page("/regroup/crane")
    regroup_crane(client)
    page = client.submit_form(outdated_page, {"label-1": "other"}, status=422)
    assert "changed elsewhere" in page.get_errors()["form"]
    assert get_groups(db) == [("bird", 1), ("lift", 2)]


@pytest.mark.slow
def test_preloaded_page_needs_no_connection_and_follows_a_write(create_client, db):
    copy = shutil.copy(db, "copy.duckdb")
    client = create_client(db, preload=True)
    paths = "/word/lamb", "/word/Cranes", "/word/craning?view=evidence"
    expected = [create_client(copy).open_page(path).get_texts("main") for path in paths]
    client.open_page(paths[0])
    client.wait_until_preloaded()
    with mock.patch.object(session, "connect_for_lookups", side_effect=AssertionError):
        assert [client.open_page(path).get_texts("main") for path in paths] == expected
        assert client.get("/suggest?q=lam").json()
    execute_sql(db, "update synsets set definition = 'rewritten' where pos = 'a'")
    assert client.open_page("/word/tall").get_texts(".gloss") == ["rewritten"]


@pytest.mark.slow
def test_no_lock_outlives_a_request(create_client, db):
    client = create_client(db, preload=True)
    client.open_page("/word/crame", 404)
    client.open_page("/patterns/animal/nothing", 422)
    client.submit_form(client.open_page("/score"), {"pasted": "zzz\nyyy"}, status=422)
    client.wait_until_preloaded()
    with start_lock_holder(db) as writer:
        assert "cod" in client.open_page("/word/cods").get_texts("h1")[0]  # from memory
        page = client.open_page("/patterns/animal/food", 422)
        assert "in use by another program" in page.get_text()
        writer.kill()
    client.open_page("/patterns/animal/food")


def test_words_of_two_classes(client):
    page = client.submit_form(client.open_page("/patterns"), {"first": "animal", "second": "food"})
    assert page.url.endswith("/patterns/animal/food")
    words = page.get_texts(".members tbody th, .members > tr th")
    assert "hen" in words and "crane" not in words
    gaps = client.open_page(page.get_link(".tabs a:not([aria-current])"))
    assert "crane" in gaps.get_texts(".members th")
    assert "crane," in client.get(gaps.get_link("a[href*='.csv']")).text


def test_unknown_class_is_reported_at_its_field(client):
    page = client.open_page("/patterns?first=animal&second=zzz", 422)
    assert [*page.get_errors()] == ["second"]
    assert page.find(id="first")["value"] == "animal"
