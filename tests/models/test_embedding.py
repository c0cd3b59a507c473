import shutil

import numpy as np
import onnxruntime
import pytest

from anima_engine.errors import AnimaError
from anima_models.embedding import MODEL_FILE, REPO, TOKENIZER_FILE, MiniLmEmbedder


@pytest.fixture(scope="module")
def embedder():
    embedder = MiniLmEmbedder()
    embedder.fetch()
    return embedder


def test_like_meanings_lie_close(embedder):
    dog, puppy, tax = embedder.embed(["my dog is ill", "the puppy is sick", "tax return deadline"])
    assert dog @ puppy > 0.6 > 0.2 > dog @ tax


def test_any_text_gives_the_same_unit_vector_alone_and_in_company(embedder):
    texts = ["", "[SEP]", "田中", "word " * 20_000, "hello"]
    together = embedder.embed(texts)
    assert np.allclose(np.linalg.norm(together, axis=1), 1)
    assert np.array_equal(together, [embedder.embed([text])[0] for text in texts])
    assert embedder.embed([]).shape == (0, 384)


def test_without_the_model_it_returns_none_and_downloads_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("ANIMA_MODELS", str(tmp_path))
    assert MiniLmEmbedder().embed(["hello"]) is None
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
def copied(embedder_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("ANIMA_MODELS", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    return shutil.copytree(embedder_folder / REPO, tmp_path / "files" / REPO)


@pytest.mark.parametrize("name", [TOKENIZER_FILE, MODEL_FILE])
@pytest.mark.parametrize("content", [b"", b"\0" * 100, b"{}"])
def test_a_damaged_model_counts_as_absent_until_it_is_fetched_again(copied, name, content):
    (copied / name).write_bytes(content)
    embedder = MiniLmEmbedder()
    assert embedder.embed(["hello"]) is None
    assert not embedder.present
    with pytest.raises(AnimaError, match="HF_HUB_OFFLINE"):
        embedder.fetch()


def test_a_whole_model_that_fails_to_load_is_kept_and_tried_again(copied, monkeypatch):
    def out_of_memory(*_, **__):
        raise MemoryError

    embedder = MiniLmEmbedder()
    with monkeypatch.context() as patch:
        patch.setattr(onnxruntime, "InferenceSession", out_of_memory)
        assert embedder.embed(["hello"]) is None
    assert embedder.embed(["hello"]).shape == (1, 384)
