"""Invented input files that the tests of several packages share."""

import io
import json
import random

import openpyxl

CLEAN_CSV = "id,word,rt\n007,café,1.5\n008,null,2.25\n009,ice cream,NA\n"
CONTEXT_BY_SENSE = {
    "river": "We sat on the muddy <head>bank</head> of the river & fished .",
    "money": "It rained . The <head>bank</head> lends money at &frac12 a <head>bank</head> rate .",
}


def build_workbook(*sheets):
    """Return the bytes of an xlsx file with one worksheet for each list of rows in `sheets`."""
    workbook = openpyxl.Workbook()
    for index, rows in enumerate(sheets):
        worksheet = workbook.create_sheet(f"Part {index}")
        for row in rows:
            worksheet.append(row)
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def build_lexical_sample(senses, answers=True):
    """Return a Senseval lexical sample with one instance of "bank" for each of `senses`."""
    instances = []
    for index, sense in enumerate(senses):
        answer = f'<answer instance="bank.n.{index}" senseid="{sense}"/>\n' if answers else ""
        context = f"<context>\n{CONTEXT_BY_SENSE[sense]}\n</context>\n"
        instances.append(f'<instance id="bank.n.{index}">\n{answer}{context}</instance>\n')
    return f'<lexelt item="bank.n">\n{"".join(instances)}</lexelt>\n'


def write_medline(directory):
    """Write a MeSH table and abstracts to `directory`, and return their two paths.

    Each abstract uses one category. Only A01 and B02 share a term, so only they are confusable.
    """
    terms_by_category = {
        "A01": ["Red Cells", "Arm", "Leg"],
        "B02": ["Cough, Rare", "Flu", "Pox"],
        "C03": ["Zinc", "Iron", "Tin"],
    }
    rows = [
        f"{term}\t{category}.1.{index}"
        for category, terms in terms_by_category.items()
        for index, term in enumerate(terms)
    ]
    mesh_path, abstracts_path = directory / "mesh.tsv", directory / "texts.jsonl"
    mesh_path.write_text("\n".join(["name\ttree_number", *rows, "Cold\tA01.9", "Cold\tB02.9"]))
    mentions = [
        ["red cell (RC)", "arms", "leg"],
        ["rare cough (RC)", "flu", "pox"],
        ["zinc", "iron", "tin"],
    ]
    generator = random.Random(0)
    abstracts = [
        " and ".join(generator.sample(mentions[index % 3], 3)) + " in the cold"
        for index in range(90)
    ]
    abstracts_path.write_text(
        "\n".join(
            json.dumps({"id": index, "abstract": text}) for index, text in enumerate(abstracts)
        )
    )
    return mesh_path, abstracts_path
