"""The tagger: from lemma candidates in context to the probability of each sense and meaning."""

import json
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import polars as pl

from polysemy.errors import PolysemyError
from polysemy.tagger import model_files
from polysemy.tagger.context import Context, encode_context
from polysemy.tagger.encoder import Encoder
from polysemy.tagger.glosses import encode_glosses, query_glosses
from polysemy.tagger.lemma_scoring import LemmaFeatures
from polysemy.tagger.lexicon import Lexicon
from polysemy.tagger.normalization import FormStatistics
from polysemy.tagger.runtime import OnnxModel, Vectors
from polysemy.tagger.sense_scoring import Calibration, compute_p_unlisted, normalize_groups
from polysemy.tagger.sense_table import SenseParameters, SenseTable
from polysemy.tagger.tokenization import SPAN

WORD_KEY = ["lemma", "pos"]
CANDIDATE_KEY = [*SPAN, *WORD_KEY]
MIN_CANDIDATE_PROBABILITY = 0.01  # the senses of a less probable lemma are not scored
NEW_SENSE_PRIOR = 0.3  # for a sense without a vector, this is divided by its sense number


class Weights:
    """The files of a trained tagger in `directory`."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self.encoder = Encoder(directory)
        self.context_head = OnnxModel(directory / model_files.CONTEXT_HEAD)
        self.lemma_head = OnnxModel(directory / model_files.LEMMA_HEAD)
        self.senses = SenseTable(directory / model_files.SENSES)
        form_counts = pl.read_parquet(directory / model_files.FORMS, glob=False)
        self.form_statistics = FormStatistics(form_counts)
        self.lemma_features = LemmaFeatures(form_counts)
        self.calibration = Calibration(
            **json.loads((directory / model_files.CALIBRATION).read_bytes())
        )

    @cached_property
    def gloss_head(self) -> OnnxModel:
        return OnnxModel(self._directory / model_files.GLOSS_HEAD)


@lru_cache(maxsize=1)
def _load_weights(directory: Path, _modification_time: int) -> Weights:
    try:
        return Weights(directory)
    except (
        OSError,
        ValueError,
        TypeError,
        LookupError,
        EOFError,
        pl.exceptions.PolarsError,
    ) as error:
        raise PolysemyError(f"Cannot load the tagger in {directory}: {error}") from error


class TaggerModel:
    """The tagger in `directory`, by default the packaged one, for the senses of `lexicon`."""

    def __init__(self, lexicon: Lexicon, directory: Path | None = None) -> None:
        directory = model_files.resolve_model_directory(directory).absolute()
        self.lexicon = lexicon
        self.weights = _load_weights(directory, (directory / model_files.SENSES).stat().st_mtime_ns)
        self.form_statistics = self.weights.form_statistics
        self._gloss_outputs: dict[str, Vectors] = {}  # by sense key

    def encode_context(
        self, words: pl.DataFrame, passages: pl.Series, spans: pl.DataFrame
    ) -> Context:
        """Return the vectors of `words` that tagging `spans` requires.

        `passages` has the passage of each sentence.
        """
        sentences = words["sentence"].gather(spans["first"]).unique()
        return encode_context(self.weights.encoder, words, passages, sentences)

    def score_lemmas(self, lemma_candidates: pl.DataFrame, context: Context) -> pl.DataFrame:
        """Return `lemma_candidates` with their `odds` against no lemma, and `p_any`.

        `p_any` = Σodds / (1 + Σodds) over a span is the probability that it has any lemma.
        """
        logits = self.weights.lemma_head(
            word=context.pool_spans(lemma_candidates),
            features=self.weights.lemma_features.compute_features(lemma_candidates, context.words),
        )
        odds, spans = np.exp(logits.clip(-50, 50), dtype=float), _index_spans(lemma_candidates)
        span_odds = np.bincount(spans, odds)[spans]
        return lemma_candidates.hstack(
            [pl.Series("odds", odds), pl.Series("p_any", span_odds / (1 + span_odds))]
        )

    def embed_spans(self, spans: pl.DataFrame, context: Context) -> Vectors:
        """Return a unit vector for each of `spans`, in the space of the sense vectors."""
        return self.weights.context_head(**context.get_inputs(spans))

    def score_senses(self, lemma_candidates: pl.DataFrame, context: Context) -> pl.DataFrame:
        """Return one row per sense of each of `lemma_candidates`, which must have `odds`.

        `p` is P(sense | span, context), `prior` is P(sense | lemma, pos) without context, and
        `p_unlisted` is the probability that no listed sense fits the span.
        """
        odds = lemma_candidates["odds"].cast(pl.Float64).to_numpy()
        is_probable = (
            normalize_groups(odds, _index_spans(lemma_candidates)) >= MIN_CANDIDATE_PROBABILITY
        )
        candidates = lemma_candidates[CANDIDATE_KEY][np.flatnonzero(is_probable)]
        spans = _index_spans(candidates)
        p_candidate = normalize_groups(odds[is_probable], spans)
        senses = self.lexicon.get_senses(candidates["lemma"])
        candidate, sense = _list_pairs(candidates, senses)
        vectors, biases, log_priors = self.get_sense_parameters(senses)
        contexts = self.embed_spans(candidates, context)
        scores = np.vecdot(contexts[candidate], vectors[sense]).astype(float) + biases[sense]
        priors = normalize_groups(np.exp(log_priors[sense], dtype=float), candidate)
        calibration = self.weights.calibration
        is_capital = context.words["is_capital"].to_numpy()[candidates["first"].to_numpy()]
        name_terms = np.where(is_capital, calibration.capitalized_name, calibration.lowercase_name)
        name_terms = name_terms[candidate] * senses["is_name"].to_numpy()[sense]
        p_sense = normalize_groups(priors * np.exp(scores + name_terms), candidate)
        p_unlisted = p_candidate * compute_p_unlisted(calibration, priors, scores, candidate)
        pairs: pl.DataFrame = candidates[candidate]
        return pairs.hstack(
            [
                *senses["sense_key", "cluster", "synset_id"][sense],
                pl.Series("prior", priors),
                pl.Series("p", p_candidate[candidate] * p_sense),
                pl.Series("p_unlisted", np.bincount(spans, p_unlisted)[spans][candidate]),
            ]
        )

    def get_sense_parameters(self, senses: pl.DataFrame) -> SenseParameters:
        """Return the parameters of `senses`. Those of another wordnet come from their glosses."""
        parameters, is_missing = self.weights.senses.get_parameters(senses["sense_key"].to_list())
        if is_missing.any():
            missing = senses.filter(is_missing)
            outputs = self._embed_glosses(missing)
            parameters.vectors[is_missing] = outputs[:, :-1]
            parameters.biases[is_missing] = outputs[:, -1]
            sense_numbers = missing["sense_number"].fill_null(1).clip(1).to_numpy()
            parameters.log_priors[is_missing] = np.log(NEW_SENSE_PRIOR / sense_numbers)
        return parameters

    def _embed_glosses(self, senses: pl.DataFrame) -> Vectors:
        """Return the output of the gloss head for each of `senses`: a vector, then a bias."""
        outputs = self._gloss_outputs
        new_senses = senses.filter([key not in outputs for key in senses["sense_key"]])
        if len(new_senses):
            with self.lexicon.lock:
                glosses = query_glosses(self.lexicon.connection, new_senses)
            keys, gloss_vectors = encode_glosses(self.weights.encoder, glosses)
            outputs |= zip(keys, self.weights.gloss_head(gloss_vectors=gloss_vectors), strict=True)
        return np.stack([outputs[key] for key in senses["sense_key"]])


def _index_spans(candidates: pl.DataFrame) -> np.typing.NDArray[np.intp]:
    """Return the index of each candidate's span among the distinct spans."""
    first, last = (candidates[side].to_numpy().astype(np.int64) for side in SPAN)
    return np.unique(first << 32 | last, return_inverse=True)[1]


def _list_pairs(candidates: pl.DataFrame, senses: pl.DataFrame) -> np.typing.NDArray[np.intp]:
    """Return two rows of indexes, which pair each of `candidates` with each of its `senses`."""
    indexes_by_word: dict[tuple[str, str], list[int]] = {}
    for index, word in enumerate(senses[WORD_KEY].rows()):
        indexes_by_word.setdefault(word, []).append(index)
    groups = [indexes_by_word[word] for word in candidates[WORD_KEY].rows()]
    candidate_indexes = np.repeat(np.arange(len(groups)), np.fromiter(map(len, groups), np.intp))
    return np.array([candidate_indexes, [index for group in groups for index in group]], np.intp)


def select_best_senses(senses: pl.DataFrame, top: int = 1) -> pl.DataFrame:
    """Return up to `top` rows of `senses` per span, with their 1-based `rank`.

    Rank 1 is the most probable sense of the most probable meaning. The rest follow by probability.
    """
    spans, p = _index_spans(senses), senses["p"].to_numpy()
    meaning_indexes: dict[tuple[int, str], int] = {}
    keys = zip(spans.tolist(), senses["cluster"].to_list(), strict=True)
    meanings = np.array(
        [meaning_indexes.setdefault(key, len(meaning_indexes)) for key in keys], int
    )
    p_meaning = np.bincount(meanings, p)[meanings]
    order = np.lexsort((-p, -p_meaning, spans))
    ranks = np.arange(len(order)) - spans[order].searchsorted(spans[order]) + 1
    order = order[np.lexsort((-p[order], ranks > 1, spans[order]))]
    rows = order[ranks <= top]
    probabilities = {
        "p_sense": p,
        "p_meaning": p_meaning,
        "p_unlisted": senses["p_unlisted"].to_numpy(),
    }
    columns = [name for name in senses.columns if name not in ("p", "prior", "p_unlisted")]
    return senses[columns][rows].hstack(
        [
            *(
                pl.Series(name, values[rows].round(4), pl.Float64)
                for name, values in probabilities.items()
            ),
            pl.Series("rank", ranks[ranks <= top]),
        ]
    )
