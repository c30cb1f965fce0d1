"""The networks that map a context and a sense into the space in which they are compared."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from polysemy.training.tagger.encoding import USE_SOURCES

DIMENSION = 120
SCORE_SCALE = 10
COUNT_SCALES = (0.01, 1.0, 10.0)  # a count n has the features n / (n + scale)


class ContextHead(nn.Module):
    """Maps the vectors of a word, its sentence and its topic to a unit vector."""

    def __init__(self, centre: Tensor, word_norm: float, weight: Tensor, bias: Tensor) -> None:
        """`centre` has the mean word and sentence. The word's map starts as `weight` and `bias`."""
        super().__init__()
        self.word_centre, self.sentence_centre = map(nn.Buffer, (row.clone() for row in centre))
        size = centre.shape[1]
        self.word = nn.Linear(size, DIMENSION)
        self.sentence, self.topic = (nn.Linear(size, DIMENSION, bias=False) for _ in range(2))
        self.word.weight.data.copy_(weight)
        self.word.bias.data.copy_((weight @ self.word_centre + bias) / word_norm)
        nn.init.zeros_(self.sentence.weight)
        nn.init.zeros_(self.topic.weight)
        self.word_scale = 1 / word_norm

    def project_use(self, word: Tensor, sentence: Tensor) -> Tensor:
        word_term: Tensor = self.word((word - self.word_centre) * self.word_scale)
        sentence_term: Tensor = self.sentence(sentence - self.sentence_centre)
        return word_term + sentence_term

    def forward(self, word: Tensor, sentence: Tensor, topic: Tensor) -> Tensor:
        return functional.normalize(self.project_use(word, sentence) + self.topic(topic), dim=-1)


class SenseHead(nn.Module):
    """A sense's vector is a weighted sum of components. The weights depend on its use counts.

    The components are its vector from fine-tuning, a map of its gloss and neighbours, and the mean
    of its uses in each source.
    """

    def __init__(self, tuned: Tensor, descriptions: Tensor, projection: Tensor) -> None:
        super().__init__()
        self._tuned, self._descriptions = tuned, descriptions
        input_count, size = descriptions.shape[1:]
        self.tuned_map, self.description_map = (
            nn.Linear(size, DIMENSION, bias=False) for _ in range(2)
        )
        for layer in (self.tuned_map, self.description_map):
            layer.weight.data.copy_(projection)
        self.description_weights = nn.Parameter(torch.full((input_count, 1), 0.2))
        feature_count, component_count = len(USE_SOURCES) * len(COUNT_SCALES), len(USE_SOURCES) + 2
        self.gates, self.bias = (
            nn.Linear(feature_count, component_count),
            nn.Linear(feature_count, 1),
        )
        for layer in (self.gates, self.bias):
            nn.init.zeros_(layer.weight)
        nn.init.constant_(self.gates.bias, 0.5)
        nn.init.constant_(self.bias.bias, -0.7)

    def compute_components(self, senses: Tensor, use_vectors: Tensor, counts: Tensor) -> Tensor:
        """Return sense × component × DIMENSION. `use_vectors` are the projected means of uses."""
        description = (self._descriptions[senses].float() * self.description_weights).sum(1)
        static = [self.tuned_map(self._tuned[senses]), self.description_map(description)]
        uses = functional.normalize(use_vectors, dim=-1) * counts.sign()[..., None]
        return torch.cat([torch.stack(static, 1), uses], 1)

    def compute_gates(self, counts: Tensor) -> tuple[Tensor, Tensor]:
        """Return each sense's weights of its components, and its bias."""
        features = torch.cat([counts / (counts + scale) for scale in COUNT_SCALES], 1)
        return SCORE_SCALE * self.gates(features), SCORE_SCALE * self.bias(features)[:, 0]


class GlossHead(nn.Module):
    """Predicts the vector and the bias of a sense that has none, from `encode_glosses`."""

    def __init__(self, gloss_vectors: Tensor, targets: Tensor) -> None:
        """Fit a ridge regression of `targets` on `gloss_vectors`."""
        super().__init__()
        inputs = functional.pad(gloss_vectors.flatten(1), (0, 1), value=1)
        gram = inputs.T @ inputs + torch.eye(inputs.shape[1], device=inputs.device)
        self.weights = nn.Buffer(torch.linalg.solve(gram, inputs.T @ targets).half())

    def forward(self, gloss_vectors: Tensor) -> Tensor:
        return functional.pad(gloss_vectors.flatten(1), (0, 1), value=1) @ self.weights.float()
