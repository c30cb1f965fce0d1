"""Reading a text, and its concordances."""

from pathlib import Path

import pytest

from polysemy.web import tagged_text

pytestmark = pytest.mark.slow
RIVER = "They fished from the muddy bank of the river."
MONEY = "She deposited her money in the bank."


@pytest.fixture
def client(create_client, real_database):
    return create_client(real_database)


def get_labels(page, form):
    return [token.small.get_text() for token in page.select(".token") if token.contents[0] == form]


def get_passage(page):
    for annotation in page.select(".token :is(sup, small)"):
        annotation.decompose()
    return page.select_one(".passage").get_text()


def test_pages_reproduce_the_pasted_text(client, monkeypatch):
    monkeypatch.setattr(tagged_text, "PAGE_CHARACTERS", 60)
    text = f"<html><script>x</script> 🦇 {RIVER}\n\n{MONEY} &amp; “The bats flew away.” {RIVER}"
    pages = [client.submit_form(client.open_page("/text"), {"pasted": text.replace("\n", "\r\n")})]
    while pages[-1].select("[rel=next]"):
        pages.append(client.open_page(pages[-1].get_link("[rel=next]")))
    labels = [label for page in pages for label in get_labels(page, "bank")]
    assert len(pages) > 1 and labels[0] == labels[2] != labels[1]
    assert "".join(map(get_passage, pages)) == text


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("a.html", f"<html><nav>bank</nav><p>{RIVER}</p><p>{MONEY}</p></html>".encode(), ""),
        ("a.txt", f"{RIVER}\r\n\r\n{MONEY}".encode("utf-16"), ""),
        ("a.jsonl", f'{{"text": "{RIVER}"}}\n{{"text": "{MONEY}"}}\n'.encode(), ""),
        ("a.csv", f"id,line\n1,{RIVER}\n2,\n3,{MONEY}\n".encode(), "line"),
    ],
)
def test_uploaded_formats(client, name, content, column):
    files = {"file": (name, content)}
    page = client.submit_form(client.open_page("/text"), {"column": column}, files)
    assert len({*get_labels(page, "bank")}) == 2
    assert get_passage(page).split() == f"{RIVER} {MONEY}".split()


def test_concordance_of_any_word(client):
    page = client.submit_form(client.open_page("/text"), {"pasted": f"{RIVER} {MONEY}"})
    banks = client.submit_form(page, {"word": "Bank"})
    assert len(banks.select(".section")) == 2
    assert "They fished from the muddy" in banks.get_texts(".left")
    assert len(client.get(banks.get_link("a[href*='.csv']")).text.splitlines()) == 3
    for word, expected in {"fish": ["fished"], "the": ["the"] * 3, "(": [], "zebra": []}.items():
        assert client.submit_form(page, {"word": word}).get_texts(".concordance a") == expected


def test_pasted_file_name_is_text(client):
    Path("the bank.txt").write_text("The bats flew.")
    page = client.submit_form(client.open_page("/text"), {"pasted": "the bank.txt"})
    assert get_passage(page) == "the bank.txt"


def test_error_keeps_the_pasted_text(client, monkeypatch):
    monkeypatch.setattr(tagged_text, "MAX_TEXT_CHARACTERS", 20)
    page = client.submit_form(client.open_page("/text"), {"pasted": RIVER}, status=422)
    assert "more than 20 characters" in page.get_errors()["pasted"]
    assert page.textarea.get_text().strip() == RIVER
