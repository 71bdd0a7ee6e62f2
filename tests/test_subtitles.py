import pytest
from helpers import column
from samples_subtitles import WRITERS

from corpusdb.errors import CorpusError
from corpusdb.readers import formats

VTT = """WEBVTT - A film
Kind: captions

STYLE
::cue { color: red }

NOTE checked twice

opening shot
00:01.000 --> 00:02.000 align:start
<v.loud Ann Vale>The <i>mill</i> <00:01.500><c>stood</c>

00:02.000 --> 00:03.000
by salt &amp; stone.</v>
<v Bob>It did.
"""
SRT = """1
00:00:01,000 --> 00:00:02,000
{\\an8}<font color="red">We met</font> in

2
00:00:02,000 --> 00:00:03,000

3
00:00:03,000 --> 00:00:04,000
the {long} year
1984
"""


def read(text, **recipe):
    return formats.read(text.encode(), {"reader": "subtitles"} | recipe)[0]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_what_is_said_is_text(line_end):
    document = read(VTT.replace("\n", line_end))
    assert document.paragraphs == ["The mill stood by salt & stone.", "It did."]
    assert document.left_out == {"comments": 2, "speakers": 3}
    assert read(SRT.replace("\n", line_end)).paragraphs == ["We met in the {long} year 1984"]


def test_keep_all_keeps_voices():
    document = read(VTT, keep_all=True)
    assert (document.paragraphs[-1], document.left_out) == ("Bob It did.", {})


def test_a_file_without_times_is_refused():
    with pytest.raises(CorpusError, match="no line of times"):
        read("Only words.")


def test_sentences_run_on_across_cues(corpus, write):
    texts = ["The carter " + "walked and " * 20 + "slept.", "Nobody came."]
    corpus.ingest(
        [write(f"{suffix}.{suffix}", writer(texts)) for suffix, writer in WRITERS.items()]
    )
    assert column(corpus, "SELECT text FROM sentences ORDER BY document, sentence") == texts * 2


@pytest.mark.parametrize(("old", "new"), [("\n", "\r\r\n"), ("-->", "–>"), ("-->", "→")])
def test_double_spacing_and_autocorrected_arrows(old, new):
    assert read(SRT.replace(old, new)).paragraphs == read(SRT).paragraphs
