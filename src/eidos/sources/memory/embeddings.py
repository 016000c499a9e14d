"""Closeness in meaning, from a sentence model in ONNX form. It needs the `embeddings` extra.

Vectors are a cache beside the search index: made at the first recall that needs them, and erased with their memory.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from eidos.core.errors import BadInput, MissingExtra
from eidos.sources.memory.owner import Owner
from eidos.store.queries import memory as queries

try:
    import numpy as np
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from numpy.typing import NDArray
    from tokenizers import Padding, Tokenizer, Truncation
except ImportError as error:
    raise MissingExtra("Recall with embeddings", "embeddings") from error

_MOST_TOKENS, _BATCH = 256, 32
_CLOSEST = 40
_UNRELATED = 0.2  # Texts that have nothing to do with each other still reach a cosine of about this.


class Model:
    def __init__(self, name: str) -> None:
        network, tokenizer = _file(name, "onnx/model.onnx"), _file(name, "tokenizer.json")
        try:
            self._session = onnxruntime.InferenceSession(network, providers=["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(tokenizer).compile()
        except Exception as error:  # Neither library has an exception class of its own to catch.
            raise BadInput(f"cannot load the embedding model {name}: {error}") from error

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A vector for each text, by mean pooling to unit length (Reimers and Gurevych, 2019)."""
        encoded = self._tokenizer.encode_batch(list(texts), padding=Padding(), truncation=Truncation(_MOST_TOKENS))
        ids = np.array([one.ids for one in encoded], np.int64)
        mask = np.array([one.attention_mask for one in encoded], np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {one.name: inputs[one.name] for one in self._session.get_inputs()})[0]
        sums = (states * mask[:, :, None]).sum(axis=1)
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float32)


load = cache(Model)


def embed_new(owner: Owner, name: str) -> None:
    """Give every memory a vector from this model. The store is not held while the model works."""
    model, store = load(name), owner.store
    with store.reading():
        if _is_current(owner, name):
            return
        missing = queries.without_vector(store, owner.scope, name)
    for start in range(0, len(missing), _BATCH):
        rows, texts = zip(*missing[start : start + _BATCH], strict=True)
        vectors = [vector.tobytes() for vector in model.embed(texts).astype("<f2")]
        with store.writing():
            queries.keep_vectors(store, owner.scope, name, zip(rows, vectors, strict=True))


def meaning_of(owner: Owner, name: str, query: str) -> tuple[list[str], Callable[[Sequence[str]], Mapping[str, float]]]:
    """The ids that are closest to a query, and a way to ask how close any are, from 0 to 1."""
    ids, places, matrix = _matrix(owner, name)
    if not ids:
        return [], lambda _: {}
    cosines = np.clip(matrix @ load(name).embed([query])[0], 0, 1)
    closest = [ids[n] for n in np.argsort(-cosines, kind="stable")[:_CLOSEST] if cosines[n] > _UNRELATED]
    return closest, lambda asked: {id: float(cosines[places[id]]) for id in asked if id in places}


def _is_current(owner: Owner, name: str) -> bool:
    return bool(owner.store.cache.get(("vectors", owner.scope), [None])[0] == name)


def _matrix(owner: Owner, name: str) -> tuple[list[str], dict[str, int], NDArray[np.float32]]:
    if not _is_current(owner, name):
        rows = queries.vectors_of(owner.store, owner.scope, name)
        ids = [id for id, _ in rows]
        matrix = np.array([np.frombuffer(vector, "<f2") for _, vector in rows], np.float32)
        owner.store.cache["vectors", owner.scope] = name, ids, {id: n for n, id in enumerate(ids)}, matrix
    _, ids, places, matrix = owner.store.cache["vectors", owner.scope]
    return ids, places, matrix


def _file(model: str, name: str) -> str:
    """The path of one of a model's files: in a folder, else in the hub's cache, else downloaded."""
    folder = os.path.expanduser(model)
    if os.path.isdir(folder) or os.path.isabs(folder) or folder.startswith("."):
        for path in (os.path.join(folder, name), os.path.join(folder, os.path.basename(name))):
            if os.path.isfile(path):
                return path
        raise BadInput(f"the embedding model's folder {model} has no {os.path.basename(name)}")
    try:
        try:
            return str(hf_hub_download(model, name, local_files_only=True))
        except FileNotFoundError:
            return str(hf_hub_download(model, name))
    except Exception as error:  # The hub's client raises the errors of whichever HTTP library it uses.
        hint = "Set memory.embeddings to a folder that holds model.onnx and tokenizer.json, or to false."
        raise BadInput(f"cannot get {name} of the embedding model {model}: {error}", hint) from error
