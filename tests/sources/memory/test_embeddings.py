import os
import shutil

import pytest

from eidos import BadInput
from eidos.sources.memory.settings import DEFAULT_MODEL
from tests.support.memories import memory_of, recalled

for module in ("huggingface_hub", "onnxruntime", "tokenizers"):
    pytest.importorskip(module, reason="needs the embeddings extra")

NOTES = ["The automobile would not start.", "Invoices are due monthly.", "Pasta needs salted water."]


@pytest.fixture
def memory(store, clock):
    memory = memory_of(store, embeddings=DEFAULT_MODEL)
    for text in NOTES:
        memory.remember(text)
    return memory


def test_a_note_is_found_by_its_meaning_only_when_a_model_is_asked_for(memory, store):
    assert recalled(memory, "car trouble") == NOTES[:1]
    assert recalled(memory_of(store), "car trouble") == []
    assert recalled(memory_of(store, "tester", embeddings=DEFAULT_MODEL), "car trouble") == []


def test_vectors_follow_new_revised_and_forgotten_notes(memory, store):
    (car,) = memory.recall("car trouble").results
    memory.revise(car.id, "The puppy barks all night.")
    lorry = memory.remember("A lorry broke down.")
    memory.remember("Longer than the model reads. " * 600)
    assert recalled(memory, "noisy dog")[0] == "The puppy barks all night."
    assert recalled(memory, "truck trouble")[0] == lorry.text
    memory.forget(car.id)
    assert store.db.execute("SELECT count(*) FROM memory_vectors").fetchone() == (4,)


def test_a_model_is_loaded_from_a_folder(memory, store, tmp_path):
    from huggingface_hub import hf_hub_download

    for name in ("onnx/model.onnx", "tokenizer.json"):
        shutil.copy(hf_hub_download(DEFAULT_MODEL, name), tmp_path / os.path.basename(name))
    assert recalled(memory_of(store, embeddings=str(tmp_path)), "car trouble") == NOTES[:1]


def test_a_folder_without_a_working_model_is_named(store, tmp_path):
    memory = memory_of(store, embeddings=str(tmp_path))
    with pytest.raises(BadInput, match=r"has no model\.onnx"):
        memory.recall("car")
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("not a model")
    with pytest.raises(BadInput, match="cannot load the embedding model"):
        memory.recall("car")
