"""Time the forward pass of bert-base-uncased on all-words XML: python bert_peer.py FILE...

This is a lower bound for any BERT-based tagger. Loading the model is not timed.
"""

import sys
import time
from xml.etree import ElementTree

import torch
from transformers import AutoModel, AutoTokenizer

MODEL_NAME, BATCH_SIZE = "google-bert/bert-base-uncased", 16

tokenizer, model = AutoTokenizer.from_pretrained(MODEL_NAME), AutoModel.from_pretrained(MODEL_NAME)
sentences = [
    " ".join(token.text for token in sentence)
    for file in sys.argv[1:]
    for sentence in ElementTree.parse(file).iter("sentence")
]
# Sorting by length minimizes the padding in each batch.
sentences.sort(key=len)
start = time.perf_counter()
with torch.inference_mode():
    for offset in range(0, len(sentences), BATCH_SIZE):
        batch = sentences[offset : offset + BATCH_SIZE]
        model(**tokenizer(batch, padding=True, return_tensors="pt"))
print(time.perf_counter() - start)
