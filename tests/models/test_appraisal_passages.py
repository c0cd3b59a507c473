import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from anima_models.appraisal.skim import MOST_PASSAGES, worth_reading
from anima_models.appraisal.text import OVERLAP_TOKENS, PASSAGE_TOKENS, passages

STOP = 0


@settings(deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 150), max_size=8))
def test_every_short_phrase_lies_whole_in_some_passage(sentence_lengths):
    tokens = [token for length in sentence_lengths for token in [1] * (length - 1) + [STOP]]
    parts = passages(tokens, {STOP})
    assert all(0 < part.stop - part.start <= PASSAGE_TOKENS for part in parts)
    for start in range(len(tokens)):
        end = min(start + OVERLAP_TOKENS, tokens.index(STOP, start) + 1)
        assert any(part.start <= start and end <= part.stop for part in parts)


def test_of_many_passages_the_ends_and_the_likeliest_are_read():
    many = [slice(start, start + 10) for start in range(0, 5_000, 10)]
    scores = np.zeros((2, 5_000), np.float32)
    scores[:, 2_500:2_510] = -9
    scores[0, 2_505] = scores[1, 3_001] = 1
    read = worth_reading(many, scores)
    assert len(read) <= MOST_PASSAGES
    assert all(many[index] in read for index in (0, 250, 300, 499))
