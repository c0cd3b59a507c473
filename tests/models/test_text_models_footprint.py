import os
import subprocess
import sys

import pytest

from anima_models.appraisal.appraiser import SHIPPED
from anima_models.embedding import REPO, TOKENIZER_FILE
from anima_models.hub.download import cached_file
from anima_models.tokens import load_tokenizer


@pytest.mark.skipif(sys.platform != "linux", reason="it moves the user's folders by Linux's variables")
def test_onnxruntime_keeps_no_device_id_or_usage_events(tmp_path):
    environment = os.environ | {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    del environment["ORT_DISABLE_TELEMETRY"]
    appraise = "from anima_models.appraisal import LearnedAppraiser; LearnedAppraiser().appraise('Hello')"
    subprocess.run([sys.executable, "-c", appraise], env=environment, check=True)
    assert list(tmp_path.iterdir()) == []


def test_tokenizers_are_shared_only_if_they_read_alike(embedder_folder, tmp_path):
    shipped = load_tokenizer(SHIPPED / "tokenizer.json")
    assert load_tokenizer(cached_file(REPO, TOKENIZER_FILE)) is shipped
    description = (SHIPPED / "tokenizer.json").read_text(encoding="utf-8")
    (cased := tmp_path / "cased.json").write_text(description.replace('"lowercase":true', '"lowercase":false'), "utf-8")
    assert load_tokenizer(cased).ids("Hello", marked=False) != shipped.ids("Hello", marked=False)
