"""The generated files: their size, their repeatability, their content, and who can read them."""

import ast
import hashlib
import io
import json
import os
import re
import shutil
import string
import subprocess
import sys
import tracemalloc
import zipfile
import zlib
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import xlrd
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import stats

from cipherbench.corpus import kinds, xls
from cipherbench.corpus.fitting import fit
from cipherbench.corpus.kinds import KINDS, generate, generator_digest, size_problem
from cipherbench.corpus.manifest import FileFacts, describe, entropy
from cipherbench.errors import CipherbenchError
from cipherbench.files import sha256
from reading import read_with

CORPUS = Path(kinds.__file__).parent
SIZE = 250_001
SEED = 7


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")

    @cache
    def made(kind, size=SIZE, seed=SEED):
        path = folder / f"{kind}-{size}-{seed}{KINDS[kind].extension}"
        generate(kind, size, seed, path)
        return path

    return made


def decoded(path, output_options):
    command = f'ffmpeg -v error -xerror -y -i "$FILE" {output_options} "$FILE.raw"'
    assert read_with(command, path) == ""
    return path.with_name(f"{path.name}.raw").read_bytes()


def probed(path):
    entries = "stream=codec_name,width,height,pix_fmt,sample_rate:packet=size"
    report = json.loads(
        read_with(f'ffprobe -v error -of json -show_entries {entries} "$FILE"', path)
    )
    (stream,) = report["streams"]
    return stream, [int(packet["size"]) for packet in report["packets"]]


def python(code, *arguments, **variables):
    environment = os.environ | {"PYTHONPATH": str(CORPUS.parents[1])} | variables
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.check_output(command, env=environment, text=True)


def compression(data):
    return len(data) / len(zlib.compress(data))


def smallest_and_usual(*names):
    cases = [(kind, size) for kind in names for size in (KINDS[kind].min_bytes, SIZE)]
    return pytest.mark.parametrize(("kind", "size"), cases)


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_has_exactly_the_size_asked(kind, tmp_path):
    @settings(max_examples=20, derandomize=True, deadline=None, database=None)
    @given(extra=st.integers(0, 5000) | st.integers(0, 200_000), seed=st.integers())
    @example(extra=0, seed=0)
    @example(extra=1, seed=-1)
    def check(extra, seed):
        size = KINDS[kind].min_bytes + extra
        generate(kind, size, seed, tmp_path / "draft")
        assert (tmp_path / "draft").stat().st_size == size

    check()


def test_another_process_at_another_time_and_place_makes_the_same_files(sample, tmp_path):
    code = """
import os, sys, time
from pathlib import Path
from cipherbench.corpus.kinds import KINDS, generate
time.time = lambda: 1e9
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
for kind in reversed(KINDS):
    generate(kind, int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3], kind))
"""
    python(code, SIZE, SEED, tmp_path, TZ="NZST-12", PYTHONHASHSEED="1", LC_ALL="C")
    assert {k: sha256(tmp_path / k) for k in KINDS} == {k: sha256(sample(k)) for k in KINDS}


@pytest.mark.parametrize("kind", KINDS)
def test_another_seed_gives_another_file(kind, sample):
    assert sha256(sample(kind)) != sha256(sample(kind, seed=SEED + 1))


@pytest.mark.parametrize(
    ("kind", "start"), [("random", "99db553354451e79"), ("alphanumeric", "d2653ca30520a134")]
)
def test_random_inputs_are_the_same_with_every_version_of_every_library(kind, start, sample):
    assert sha256(sample(kind)).startswith(start)


@pytest.mark.parametrize("kind", ["random", "alphanumeric", "txt"])
def test_streamed_kinds_never_hold_the_file_in_memory(kind, sample, tmp_path):
    sample(kind)
    tracemalloc.start()
    try:
        generate(kind, 12_000_000, SEED, tmp_path / "draft")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 4_000_000


@pytest.mark.parametrize("kind", KINDS)
def test_a_size_outside_the_limits_is_refused_before_anything_is_written(kind, tmp_path):
    low, high = KINDS[kind].min_bytes, KINDS[kind].max_bytes
    assert size_problem(kind, low) is None
    assert size_problem(kind, high) is None
    for size, message in [(low - 1, "too small .* or more"), (high + 1, "too large .* or less")]:
        with pytest.raises(CipherbenchError, match=message):
            generate(kind, size, SEED, tmp_path / "draft")
    assert not (tmp_path / "draft").exists()


def test_errors_name_the_fix():
    assert size_problem("docx", 9000) == (
        "9 kB is too small for a generated docx file. Ask for 50 kB or more, "
        "or use the kind 'random'."
    )
    with pytest.raises(CipherbenchError, match="Did you mean 'jpg'"):
        size_problem("jpeg", SIZE)


def test_a_generator_that_misses_the_size_is_caught(monkeypatch, tmp_path):
    monkeypatch.setattr(xls, "write", lambda size, dice, file: file.write(b"short"))
    with pytest.raises(CipherbenchError, match="wrote 5 bytes instead of 10000"):
        generate("xls", 10_000, SEED, tmp_path / "draft")


def test_planning_loads_no_library():
    code = """
import sys
before = set(sys.modules)
from cipherbench.corpus.kinds import KINDS, generator_digest
digests = [generator_digest(kind) for kind in KINDS]
print(*{name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""
    assert python(code).split() == ["cipherbench"]


def modules_behind(module):
    found = {module}
    for node in ast.walk(ast.parse((CORPUS / f"{module}.py").read_text())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("cipherbench.corpus"):
            for name in node.module.split(".")[2:] or [alias.name for alias in node.names]:
                found |= modules_behind(name)
    return found


def test_a_digest_follows_exactly_the_modules_that_its_generator_imports(monkeypatch, tmp_path):
    copy = shutil.copytree(CORPUS, tmp_path / "corpus")
    monkeypatch.setattr(kinds, "__file__", str(copy / "kinds.py"))
    uncached = generator_digest.__wrapped__
    for source in copy.glob("*.py"):
        before = {kind: uncached(kind) for kind in KINDS}
        source.write_text(source.read_text() + "\n")
        changed = {kind for kind in KINDS if uncached(kind) != before[kind]}
        assert changed == {k for k in KINDS if source.stem in modules_behind(KINDS[k].module)}


@pytest.mark.parametrize(
    "library", sorted({name for kind in KINDS.values() for name in kind.libraries} - {"zlib"})
)
def test_a_digest_follows_the_versions_of_its_libraries(library, monkeypatch, tmp_path):
    assert kinds._version(library)
    before = {kind: generator_digest(kind) for kind in KINDS}
    (tmp_path / f"{library}-0.0.dist-info").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    changed = {kind for kind in KINDS if generator_digest.__wrapped__(kind) != before[kind]}
    assert changed == {kind for kind in KINDS if library in KINDS[kind].libraries}


@pytest.mark.parametrize(
    ("kind", "symbols"),
    [
        ("random", bytes(range(256))),
        ("alphanumeric", (string.ascii_letters + string.digits).encode()),
    ],
    ids=["random", "alphanumeric"],
)
def test_random_inputs_use_their_symbols_evenly(kind, symbols, sample):
    counts = Counter(sample(kind).read_bytes())
    assert set(counts) == set(symbols)
    assert stats.chisquare(list(counts.values())).pvalue > 0.001


def test_text_is_like_prose(sample):
    text = sample("txt").read_text("ascii")
    assert 2.5 < compression(text.encode()) < 3.5
    assert Counter(text.split()).most_common(1)[0][0] == "the"
    sentences = re.split(r"\.\s+", text)[:-1]
    assert all(re.fullmatch(r"[A-Z][a-z]*(,? [A-Za-z]+)+", sentence) for sentence in sentences)
    assert len(set(sentences)) > 0.99 * len(sentences)


@pytest.mark.parametrize("kind", ["pdf", "mp3", "mp4", "jpg", "png", "docx", "pptx"])
def test_compressed_formats_are_content_and_not_padding(kind, sample):
    data = sample(kind).read_bytes()
    assert compression(data) < 1.15
    assert sum(len(run[0]) for run in re.finditer(rb"(?s)(.)\1{31,}", data)) < 0.03 * SIZE


@pytest.mark.parametrize("block", [8, 16])
def test_a_bitmap_has_both_repeated_and_unique_blocks(block, sample):
    data = sample("bmp").read_bytes()
    counts = Counter(data[start : start + block] for start in range(0, SIZE, block))
    unique = sum(count == 1 for count in counts.values()) / counts.total()
    assert 0.1 < unique < 0.3


@smallest_and_usual("jpg", "png", "bmp")
def test_ffmpeg_sees_a_landscape_in_a_picture(kind, size, sample):
    stream, _ = probed(sample(kind, size))
    assert stream["codec_name"] == {"jpg": "mjpeg"}.get(kind, kind)
    pixels = np.frombuffer(decoded(sample(kind, size), "-f rawvideo -pix_fmt rgb24"), np.uint8)
    rows = pixels.reshape(stream["height"], stream["width"], 3)
    green, blue = 1, 2
    assert (rows[0].mean(axis=0).argmax(), rows[-1].mean(axis=0).argmax()) == (blue, green)
    if size == SIZE:
        assert rows[0].std(axis=0).max() < 1 < 10 < rows[-1].std(axis=0).max()
    if kind == "bmp":
        assert stream["pix_fmt"] == "bgr24"
        assert size - 54 - pixels.size < rows[0].size


@smallest_and_usual("mp3")
def test_ffmpeg_hears_tones_in_an_mp3(kind, size, sample):
    stream, frames = probed(sample(kind, size))
    assert stream["codec_name"] == "mp3"
    assert size - sum(frames) < 1500
    sound = np.frombuffer(decoded(sample(kind, size), "-f s16le -ac 1"), "<i2")
    power = np.abs(np.fft.rfft(sound)) ** 2
    assert np.sort(power)[-len(power) // 20 :].sum() > 0.9 * power.sum() > 0


@smallest_and_usual("mp4")
def test_ffmpeg_sees_movement_in_an_mp4(kind, size, sample):
    stream, packets = probed(sample(kind, size))
    assert stream["codec_name"] == "h264"
    assert size - sum(packets) < 2000 + 0.02 * size
    pixels = np.frombuffer(decoded(sample(kind, size), "-f rawvideo -pix_fmt gray"), np.uint8)
    frames = pixels.reshape(len(packets), stream["height"], stream["width"]).astype(int)
    far = np.abs(frames - frames[0]) > 40
    assert len(frames) >= 25
    assert far.mean(axis=(1, 2)).max() > 0.1


@smallest_and_usual("pdf")
def test_poppler_finds_text_and_a_picture_on_every_page(kind, size, sample):
    path = sample(kind, size)
    assert read_with('pdftotext "$FILE" && pdfimages "$FILE" "$FILE-picture"', path) == ""
    pages = path.with_suffix(".txt").read_text().split("\f")[:-1]
    assert len(pages) == len(list(path.parent.glob(f"{path.name}-picture*"))) >= 1
    assert all(len(page.split()) > 300 for page in pages)


def test_a_pdf_has_true_cross_references(sample):
    # Readers mend a wrong table without a word.
    data = sample("pdf").read_bytes()
    table = data[int(data.split()[-2]) :]
    offsets = re.findall(rb"(\d{10}) 00000 n", table)
    assert table.startswith(b"xref\n0 %d\n" % (len(offsets) + 1))
    for number, offset in enumerate(offsets, start=1):
        assert data.startswith(b"%d 0 obj" % number, int(offset))


@smallest_and_usual("docx", "pptx")
def test_pandoc_finds_text_and_pictures_in_an_office_file(kind, size, sample):
    path = sample(kind, size)
    text = read_with('pandoc --fail-if-warnings --extract-media "$FILE-media" -t gfm "$FILE"', path)
    pictures = list(path.with_name(f"{path.name}-media").rglob("*.jp*g"))
    assert len({sha256(picture) for picture in pictures}) == len(re.findall("(?m)^#+ The ", text))
    assert len(text.split()) > 40 * len(pictures) > 0
    assert probed(pictures[0])[0]["width"] > 100
    with zipfile.ZipFile(path) as archive:
        assert archive.testzip() is None
        assert b"created" not in archive.read("docProps/core.xml")


@smallest_and_usual("xls")
def test_xlrd_finds_a_table_that_fills_the_workbook(kind, size, sample):
    (sheet,) = xlrd.open_workbook(sample(kind, size), logfile=io.StringIO()).sheets()
    assert sheet.row_values(0) == list(xls.COLUMNS)
    assert sheet.nrows > max(1, (size - 15_000) // 150)
    for number in range(1, sheet.nrows):
        order, customer, _, _, quantity, price, total, _ = sheet.row_values(number)
        assert (order, customer.isalpha(), total) == (number, True, pytest.approx(quantity * price))


def test_orders_continue_on_further_sheets(monkeypatch, tmp_path):
    monkeypatch.setattr(xls, "ORDERS_A_SHEET", 100)
    generate("xls", 60_000, SEED, tmp_path / "draft")
    sheets = xlrd.open_workbook(tmp_path / "draft", logfile=io.StringIO()).sheets()
    orders = [order for sheet in sheets for order in sheet.col_values(0, 1)]
    assert len(sheets) > 2
    assert orders == list(range(1, len(orders) + 1))


@settings(derandomize=True, deadline=None, database=None)
@given(limit=st.integers(2000, 50_000), guess=st.integers(0, 20_000), step=st.integers(1, 500))
def test_fitting_copes_with_steps_and_bad_guesses(limit, guess, step):
    def encode(amount):
        return bytes(1000 + 3 * amount // step * step)

    assert limit - 1000 <= len(fit(encode, limit, guess=guess, slack=1000)) <= limit


def test_fitting_gives_up_when_nothing_fits():
    with pytest.raises(ValueError, match="more than 99 bytes"):
        fit(lambda amount: bytes(100 + amount), 99, guess=50, slack=1)


@pytest.mark.parametrize(
    ("data", "bits"),
    [(b"", 0.0), (b"aaa", 0.0), (b"aab", 0.918296), (bytes(range(256)) * 5000, 8.0)],
    ids=["empty", "constant", "odd length", "several chunks"],
)
def test_describe(data, bits, tmp_path):
    (tmp_path / "file").write_bytes(data)
    expected = FileFacts(len(data), hashlib.sha256(data).hexdigest(), pytest.approx(bits))
    assert describe(tmp_path / "file") == expected


def test_entropy_agrees_with_scipy():
    assert entropy([5, 0, 1, 30]) == pytest.approx(stats.entropy([5, 0, 1, 30], base=2))
