"""The sections of the report, in their order."""

import math
from collections.abc import Iterator
from pathlib import Path

from polysemy.database.atomic import write_atomically
from polysemy.database.sql import Connection, Row
from polysemy.experiments.evaluate import ALL_WORDS, AMBIGUOUS_WORDS, Separation
from polysemy.experiments.report import figures
from polysemy.experiments.report.comparison import Comparison, format_signed, iter_comparisons
from polysemy.experiments.report.elements import Page
from polysemy.experiments.report.results import Discourse, Results, compute_results
from polysemy.lexicon.rendering.figure_style import apply_figure_style
from polysemy.pipeline import paper

MEASURE_LABELS = {
    "pi": "π, N = {cutoff}",
    "pi_best_cutoff": "π, best N = {cutoff}",
    "pi_cross_validated": "π, N cross-validated",
    "n_senses": "fewer senses",
    "n_types": "fewer types",
    "p_homonymous": "p_homonymous",
    "p_homonymous_with_names": "the same, with names",
}
TERM_LABELS = {"intercept": "intercept", "n_types": "types", "log_length": "log length", "pi": "π"}


def write_report(connection: Connection, path: Path, figure_directory: Path) -> None:
    """Write the HTML report to `path`, and its figures as SVG and PDF to `figure_directory`."""
    with write_atomically(path) as temporary_path:
        results, page = compute_results(connection), Page()
        with apply_figure_style():
            for add_section in (
                _add_introduction,
                _add_comparison,
                _add_type_pairs,
                _add_patterns,
                _add_separation,
                _add_p_homonymous,
                _add_discourse,
                _add_sources,
            ):
                add_section(page, results)
        temporary_path.write_text(page.render_html(), encoding="utf-8")
        figure_directory.mkdir(parents=True, exist_ok=True)
        for name, data in page.figure_files.items():
            (figure_directory / name).write_bytes(data)


def _add_introduction(page: Page, results: Results) -> None:
    page.add_paragraph(
        "Each sense of a noun has a basic type, such as animal or food. A pair of types that many "
        "nouns share is a pattern, as in lamb; a rare pair is an accident, as in bank. The "
        "polysemy index π is the share of a noun's pairs that are in the N most frequent bins."
    )
    page.add_bullets(_iter_findings(results))
    page.add_heading("What was built")
    page.add_definitions(results.summary)


def _iter_findings(results: Results) -> Iterator[str]:
    if isinstance(results.separation, Separation):
        all_word_results = results.separation.results.filter(words=ALL_WORDS)
        auc = dict(all_word_results.select("measure", "auc").rows())
        yield (
            f"On the paper's words, π ranks a polyseme above a homonym {auc['pi']:.0%} of the time "
            f"(printed: {paper.AUC:.0%}). Counting senses does so {auc['n_senses']:.0%} of the time"
            + (f", and p_homonymous {auc['p_homonymous']:.0%}." if "p_homonymous" in auc else ".")
        )
    if isinstance(results.discourse, Discourse):
        for rates in (row for row in results.discourse.rates if row["sample"] == "paper"):
            yield (
                f"Within a text, a noun of the paper's sample keeps one sense in "
                f"{rates['one_sense']:.0%} of cases and one type in {rates['one_type'] or 0:.0%} "
                f"(printed: {paper.ONE_SENSE:.0%} and {paper.ONE_TYPE:.0%})."
            )
        effects = results.discourse.models.table.filter(term="pi")
        for row in effects.filter(sample="paper").to_dicts():
            yield (
                "In that sample, going from π = 0 to π = 1 multiplies the odds of keeping one type "
                f"by {row['odds_ratio']:.2f} (printed: {math.exp(paper.COEFFICIENTS['pi']):.2f})."
            )
        for row in effects.filter(sample="all_ambiguous").to_dicts():
            yield (
                "Over all nouns with two types or more, a sample that the paper does not use, it "
                f"multiplies them by {row['odds_ratio']:.2f} (p {_format_p_value(row['p'], '= ')})."
            )


def _add_comparison(page: Page, results: Results) -> None:
    page.add_heading("The paper's figures and ours")
    is_as_in_paper = results.facts["is_as_in_paper"]
    if not is_as_in_paper:
        page.add_paragraph(
            "This database has other sources, anchors or settings than the paper, "
            "so its figures are not expected to match."
        )
    page.add_table(
        "Nothing was adjusted to bring the two closer.",
        {"Figure": "text", "Paper": "text", "Ours": "text", "Why they differ": "wide"},
        (
            _format_comparison_row(comparison, is_as_in_paper)
            for comparison in iter_comparisons(results)
        ),
    )


def _format_comparison_row(comparison: Comparison, is_as_in_paper: bool) -> tuple[str, ...]:
    if comparison.published == comparison.computed:
        reason = ""
    else:
        reason = comparison.reason if is_as_in_paper else "Different configuration."
    return comparison.label, comparison.published, comparison.computed, reason


def _add_type_pairs(page: Page, results: Results) -> None:
    page.add_heading("The pairs of types")
    if results.ambiguities.is_empty():
        page.add_paragraph("No noun has two types.")
        return
    is_truncated = len(results.types) > figures.MAX_TYPES
    truncation_note = f" Only the first {figures.MAX_TYPES} are shown." if is_truncated else ""
    page.add_figure(
        "pairs-of-types",
        figures.plot_pair_heatmap(results.ambiguities, results.types),
        f"How many nouns have each pair of types. A dot marks a polysemous pair (N = "
        f"{results.facts['cutoff']}), and white a pair that no noun has. Types are ordered by how "
        f"many ambiguities they take part in.{truncation_note}",
    )


def _add_patterns(page: Page, results: Results) -> None:
    page.add_heading("Regular patterns, sense by sense")
    if not results.patterns:
        page.add_paragraph("This lexicon has too few ambiguous nouns to show a pattern.")
        return
    page.add_paragraph(
        "A pair of basic types is coarse: among the nouns that are an artifact and a social group, "
        "few are a building and its institution. A pattern is a finer pair of classes, at the "
        "level of the hierarchy where it is most regular. The two shares say how many of the "
        "nouns in each class show it. The probability of metaphor is low for a metonymy."
    )
    page.add_table(
        "The most prominent patterns. “polysemy patterns” lists all, and the words of each.",
        dict.fromkeys(("Pattern", "Types"), "text")
        | dict.fromkeys(("Nouns", "Shares", "Metaphor"), "number")
        | {"Examples": "wide"},
        (
            (
                row["pattern"],
                "\N{NO-BREAK SPACE}".join(filter(None, (row["type_a"], row["type_b"]))),
                row["n_words"],
                f"{row['share_of_a']:.1%}, {row['share_of_b']:.0%}",
                "" if row["p_metaphor"] is None else f"{row['p_metaphor']:.2f}",
                ", ".join(row["examples"]).replace("_", " "),
            )
            for row in results.patterns
        ),
    )


def _add_separation(page: Page, results: Results) -> None:
    page.add_heading("Separating homonyms from polysemes")
    separation = results.separation
    if isinstance(separation, str):
        page.add_paragraph(separation)
        return
    one_type_lemmas = separation.words.filter(separation.words["pi"].is_null())["lemma"].to_list()
    page.add_paragraph(
        f"The paper tests π on 48 nouns, of which this lexicon has {len(separation.words)}. U "
        "counts the pairs of a homonym and a polyseme that a measure ranks correctly, a tie as one "
        "half; AUC is their share, with a 95% bootstrap interval; p is one-sided. The paper picks "
        "N on the same words, so its best U is optimistic: the cross-validated row picks N without "
        "the pair being ranked."
    )
    captions = {
        ALL_WORDS: "All words, with π = 0 for a noun of one type",
        AMBIGUOUS_WORDS: f"Without the nouns of one type ({', '.join(one_type_lemmas) or 'none'})",
    }
    for words, caption in captions.items():
        page.add_table(
            caption,
            {"Measure": "text"} | dict.fromkeys(("U", "AUC", "Interval", "p"), "number"),
            map(_format_ranking_row, separation.results.filter(words=words).to_dicts()),
        )
    page.add_figure(
        "u-by-cutoff", figures.plot_u_by_cutoff(separation), "U for every cutoff N (Figure 1a)."
    )
    page.add_figure(
        "pi-by-class",
        figures.plot_pi_by_class(separation),
        "π by class (Figure 1b): the median, the quartiles, and a mark for each word.",
    )
    page.add_figure(
        "words-by-pi",
        figures.plot_words_by_measure(separation, "pi", "π"),
        "The paper's words on the π axis (Figure 2). A starred word has one type, and counts as 0.",
    )


def _add_p_homonymous(page: Page, results: Results) -> None:
    separation = results.separation
    if isinstance(separation, str):
        return
    page.add_heading("Beyond π: the probability of homonymy")
    if separation.missing_links_reason:
        page.add_paragraph(separation.missing_links_reason)
        return
    page.add_paragraph(
        "π cannot see two homonyms of one type, and does not say which senses are the odd ones "
        "out. p_homonymous uses every pair of a word's senses: how alike their definitions "
        "are, whether other languages have one word for both, and what Webster's dictionary says "
        "of their origin. Use it to tell homonyms from polysemes, and π to follow the paper. The "
        "tables above compare the two on the noun senses of the paper's words. Those words are "
        "few, and some are among those that the weights were fitted on: the manual gives "
        "cross-validated figures. The paper also counts as homonyms some words that dictionaries "
        "give one entry, such as chapter and degree."
    )
    page.add_figure(
        "words-by-p-homonymous",
        figures.plot_words_by_measure(separation, "p_homonymous", "p_homonymous"),
        "The paper's words by the probability that they are two words or more.",
    )


def _format_ranking_row(row: Row) -> tuple[str, ...]:
    numbers = (
        f"{row['u']:.1f}",
        f"{row['auc']:.2f}",
        f"{row['auc_low']:.2f}–{row['auc_high']:.2f}",
    )
    return (MEASURE_LABELS[row["measure"]].format(**row), *numbers, _format_p_value(row["p"]))


def _add_discourse(page: Page, results: Results) -> None:
    page.add_heading("One sense, and one type, per discourse")
    discourse = results.discourse
    if isinstance(discourse, str):
        page.add_paragraph(discourse)
        return
    page.add_paragraph(
        "A case is a noun that one text uses twice or more. The paper's sample keeps only the "
        "nouns that show two senses or more across their cases. The paper does not state this "
        "rule, but on SemCor it gives the paper's count."
    )
    page.add_table(
        "How often the hypotheses hold",
        {"Sample": "text"} | dict.fromkeys(("Cases", "Nouns", "One sense", "One type"), "number"),
        (
            (
                row["sample"].replace("_", " "),
                *(f"{row[name]:,}" for name in ("n_pairs", "n_nouns")),
                *(f"{row[name] or 0:.1%}" for name in ("one_sense", "one_type")),
            )
            for row in discourse.rates
        ),
    )
    page.add_table(
        "The pairs that most often break one type per discourse. In brackets, the paper's Table 7.",
        {"Pair": "text"}
        | dict.fromkeys(("Breaks", "Nouns", "Bin"), "number")
        | {"Examples": "wide"},
        _format_break_rows(discourse.breaks),
    )
    _add_models(page, discourse)


def _format_break_rows(breaks: list[Row]) -> Iterator[tuple[str, ...]]:
    for rank, row in enumerate(breaks):
        pair = (row["type_a"], row["type_b"])
        if rank < len(paper.TABLE_7) or pair in paper.TABLE_7:
            cells = [str(row[name]) for name in ("n_breaks", "frequency", "bin")]
            if pair in paper.TABLE_7:
                cells = [
                    f"{n} ({published})"
                    for n, published in zip(cells, paper.TABLE_7[pair], strict=True)
                ]
            yield (" ".join(pair), *cells, ", ".join(row["examples"]).replace("_", " "))


def _add_models(page: Page, discourse: Discourse) -> None:
    page.add_heading("What predicts a break")
    page.add_paragraph(
        "A logit model of whether one type holds, with random intercepts for the noun and the "
        "text, fitted by the Laplace approximation. The sample “paper” counts a noun of one type "
        "as π = 0. Such a noun cannot break the hypothesis, which inflates the effect of π, so "
        "“paper_ambiguous” leaves those out. “all_ambiguous” has every noun with two types or "
        "more, and is the only sample that is not selected on its outcome."
    )
    for failure in discourse.models.failures:
        page.add_paragraph(failure)
    table = discourse.models.table
    if table.is_empty():
        return
    caption = "The coefficients with their 95% intervals. Each panel has its own scale."
    page.add_figure("coefficients", figures.plot_coefficients(table), caption)
    for sample in discourse.models.fits:
        terms = {row["term"]: row for row in table.filter(sample=sample).to_dicts()}
        ratio_test = terms["likelihood_ratio_pi"]
        page.add_table(
            f"{sample}: {ratio_test['n_rows']:,} cases",
            {"Term": "text"} | dict.fromkeys(("Estimate", "SE", "Odds ratio", "p"), "number"),
            (
                (
                    TERM_LABELS[term],
                    *(format_signed(row[name]) for name in ("estimate", "std_error")),
                    "" if term == "intercept" else format_signed(row["odds_ratio"]),
                    _format_p_value(row["p"]),
                )
                for term, row in terms.items()
                if term in TERM_LABELS
            ),
        )
        page.add_paragraph(
            f"Variance of nouns {terms['variance_lemma']['estimate']:.2f}, of texts "
            f"{terms['variance_document']['estimate']:.2f}; log-likelihood "
            f"{format_signed(ratio_test['log_likelihood'])}. Against the model without π, D = "
            f"{ratio_test['estimate']:.1f}, p {_format_p_value(ratio_test['p'], '= ')}."
        )


def _add_sources(page: Page, results: Results) -> None:
    page.add_heading("Sources")
    sources = [
        " ".join(
            f"{part.rstrip('.')}."
            for part in (
                f"{row['name']} {row['version'] or ''}".strip(),
                row["citation"],
                row["licence"],
                f"SHA-256 {row['checksum'][:12]}",
            )
            if part
        )
        for row in results.sources
    ]
    paper_citation = (
        "Utt & Padó 2011. Ontology-based Distinction between Polysemy and Homonymy. IWCS."
    )
    page.add_bullets([paper_citation, *sources])


def _format_p_value(p_value: float | None, prefix: str = "") -> str:
    """Return `p_value` to three decimals after `prefix`, or `< 0.001` with no prefix."""
    if p_value is None:
        return ""
    return "< 0.001" if p_value < 0.001 else f"{prefix}{p_value:.3f}"
