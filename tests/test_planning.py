"""Study files: what they expand to, how people type them, and what a mistake is told."""

import json
import os
import re

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from cipherbench.catalog.sizes import format_size, parse_size
from cipherbench.errors import CipherbenchError
from cipherbench.measure.schedule import (
    BLOCK_BYTES,
    blocks,
    resident_bytes,
    untimed_calls,
    warms_up_small,
)
from cipherbench.planning import reference
from cipherbench.planning.cell import Cell
from cipherbench.planning.config import read_config
from cipherbench.planning.effort import EFFORTS
from cipherbench.planning.pairs import Pairing
from cipherbench.planning.plan import make_plan
from running import cipherbench, succeeded

KEYS = {
    "backends": "[pycryptodome]",
    "ciphers": "[{cipher: aes, key_bits: [128], modes: [gcm]}]",
    "inputs": "[{kind: random, sizes: [1 MB]}]",
}


def text(**keys):
    return "".join(f"{key}: {value}\n" for key, value in (KEYS | keys).items() if value)


@pytest.fixture
def plan(tmp_path):
    def plan(content=None, config=None, **keys):
        content = text(**keys) if content is None else content
        (tmp_path / "s.yaml").write_bytes(content.encode() if isinstance(content, str) else content)
        settings = read_config({"studies": "s.yaml"} | (config or {}))
        return make_plan(settings, tmp_path, tmp_path / "results").run.study("s")

    return plan


def pairs(study):
    pairing, timed = Pairing(study), set(study.timed)
    return [pair for each in study.comparisons for pair in pairing.compared(each, timed)]


def test_ids_leave_out_defaults(plan):
    study = plan(operations="encrypt", timing="[one-shot, steady]", tag_bytes="[16, 12]")
    plain = "pycryptodome/aes-128-gcm/random-1MB/encrypt"
    ends = ["", "/tag_bytes=12", "/steady", "/steady/tag_bytes=12"]
    assert [cell.id for cell in study.timed] == [plain + end for end in ends]


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"ciphers": "[AES-128-GCM, Twofish-128-CBC]"}, "pycryptodome does not offer Twofish"),
        ({"ciphers": "[AES-128-GCM, DES-GCM]"}, "DES has no mode gcm"),
        ({"ciphers": "AES-128-XTS", "inputs": "{kind: random, sizes: [15, 16]}"}, "XTS takes 16"),
        ({"ciphers": "AES-128-CCM", "nonce_bytes": "[12, 13]"}, "holds under 65,536 bytes"),
        ({"ciphers": "[AES-128-GCM, AES-128-CBC]", "operations": "reject"}, "no tag to forge"),
        ({"backends": "cryptopp", "hardware_aes": "[on, off]"}, "no switch for hardware AES"),
        (
            {"inputs": "[{kind: txt, sizes: 9}, {kind: txt, sizes: 10, effort: full}]"},
            "effort full",
        ),
    ],
)
def test_a_cell_that_cannot_run_is_skipped_with_its_reason(plan, keys, reason):
    reasons = set(plan(**keys).skipped.values())
    assert len(reasons) == 1
    assert reason in reasons.pop()


def test_values_that_follow_from_the_algorithm_keep_no_cells_apart(plan):
    ciphers = "[{cipher: aes, key_bits: [128, 256], modes: eax}, DES-EAX, Blowfish-128-EAX]"
    found = pairs(plan(ciphers=ciphers, operations="encrypt", compare="cipher"))
    assert {(a.algorithm, b.algorithm) for a, b in found} == {
        ("aes-128-eax", "des-64-eax"),
        ("aes-256-eax", "des-64-eax"),
        ("aes-128-eax", "blowfish-128-eax"),
        ("des-64-eax", "blowfish-128-eax"),
    }


def test_chosen_tag_lengths_do_keep_cells_apart(plan):
    study = plan(ciphers="[AES-128-GCM, AES-128-CCM]", operations="encrypt", tag_bytes="[12, 16]")
    assert [(a.tag_bytes, b.tag_bytes) for a, b in pairs(study)] == [(12, 12), (None, None)]


def test_with_a_baseline_each_cell_meets_that_one_only(plan):
    ciphers = "{cipher: aes, key_bits: 128, modes: [ecb, gcm, cbc]}"
    found = pairs(plan(ciphers=ciphers, operations="encrypt", baseline="{mode: gcm}"))
    assert [(a.mode, b.mode) for a, b in found] == [("ecb", "gcm"), ("cbc", "gcm")]


def test_the_fingerprint_follows_what_is_measured_and_nothing_else(plan, tmp_path):
    first = plan().fingerprint
    claim = "{id: c, statement: s, parts: {a: {mode: gcm}, b: {mode: cbc}, ratio: faster}}"
    same = [plan(claims=claim, title="New", compare="mode"), plan(config={"rounds": 50})]
    assert {study.fingerprint for study in same} == {first}
    others = [plan(config={"seed": 2}), plan(config={"effort": "full"}), plan(aad_bytes=1)]
    for content in "ab":
        (tmp_path / "own").write_text(content)
        others.append(plan(inputs="{path: own}"))
    assert len({first, *(study.fingerprint for study in others)}) == 6


def test_a_block_holds_one_size_and_fits_into_memory(plan):
    sizes = "{kind: random, sizes: [1 kB, 200 MB, 3 GB]}"
    cells = plan(ciphers="{cipher: aes, modes: [cbc, ctr]}", inputs=sizes).timed
    found = blocks(cells)
    assert sorted(cell.id for block in found for cell in block) == sorted(c.id for c in cells)
    assert [len(block) for block in found if block[0].bytes == 1000] == [12]
    assert all(len(b) == 1 or sum(map(resident_bytes, b)) <= BLOCK_BYTES for b in found)


def test_a_short_sample_follows_a_run_up_that_outlasts_a_cold_start():
    small, large = (Cell("b", "aes", 128, "gcm", "x", "random", n) for n in (16 << 10, 16 << 20))
    for call_ns in (2, 1300, 90_000, 3_000_000):
        run_up = untimed_calls(small, call_ns) * call_ns
        assert 250_000 <= run_up < 250_000 + call_ns
    assert untimed_calls(large, 3_000_000) == 0


def test_cells_of_one_size_warm_up_alike_whatever_the_noise_in_their_rough_times(plan):
    sizes = "{kind: random, sizes: [10 MB, 60 MB]}"
    medium, large = plan(inputs=sizes, operations="encrypt").timed
    for call_ns in (5e6, 90e6, 110e6, 900e6):
        assert not warms_up_small(medium, call_ns)
        assert warms_up_small(large, call_ns)


def test_folders_and_patterns(plan, tmp_path):
    for name in ("a[1]/x.png", "a[1]/deep/x.png", "a[1]/y.txt", "a[1]/.hidden"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    assert set(plan(inputs="{path: 'a[1]'}").inputs) == {"x.png", "x.png (2)", "y.txt"}
    assert set(plan(inputs="{path: '*/*.png'}").inputs) == {"x.png"}


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ({"ciphers": "AES-128-GCM"}, {}),
        ({"ciphers": "[aes128_gcm]", "backends": "PyCryptodome"}, {}),
        ({"ciphers": "{cipher: AES-128, modes: GCM}"}, {}),
        ({"ciphers": "{cipher: aes, key_bits: '128', modes: gcm}"}, {}),
        ({"inputs": "{kind: Random, sizes: 1MB}"}, {}),
        ({"inputs": "{kind: random, sizes: 1000000}"}, {}),
        (
            {"inputs": "{kind: random, sizes: 1.5 mib}"},
            {"inputs": "{kind: random, sizes: 1536 KiB}"},
        ),
        (
            {"ciphers": "TripleDES-168-CBC"},
            {"ciphers": "{cipher: 3des, key_bits: 192, modes: cbc}"},
        ),
        ({"ciphers": "DES3-CBC"}, {"ciphers": "{cipher: 3des, modes: cbc}"}),
        ({"ciphers": "{cipher: CAST-128, modes: cbc}"}, {"ciphers": "{cipher: cast5, modes: cbc}"}),
        ({"ciphers": "ChaCha20-Poly1305"}, {"ciphers": "{cipher: chacha20, modes: poly1305}"}),
        (
            {"ciphers": "AES-256-GCM-SIV"},
            {"ciphers": "{cipher: aes, key_bits: 256, modes: gcm-siv}"},
        ),
        ({"ciphers": "AEGIS-128L"}, {"ciphers": "{cipher: aegis, key_bits: 128}"}),
        ({"timing": "One Shot", "operations": "[Encrypt, DECRYPT]"}, {}),
    ],
)
def test_spellings_give_the_same_cells(plan, typed, clean):
    assert plan(**typed).cells == plan(**clean).cells


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(plan, encoding):
    assert plan(text().replace("\n", "\r\n").encode(encoding)) == plan()


def test_a_version_keeps_its_last_zero(plan):
    study = plan(backends="[{backend: pycryptodome, version: 3.20}, pycryptodome==3.2]")
    assert list(study.backends) == ["pycryptodome-3.20", "pycryptodome-3.2"]


def part(words):
    return {"claims": f"[{{id: c, statement: s, parts: [{{{words}}}]}}]"}


ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
MANY = str(list(range(1, 700)))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"ciphers": "[{cipher: blowfsh}]"},
            "ciphers[0].cipher: unknown cipher 'blowfsh'. Did you mean 'blowfish'?",
        ),
        ({"ciphers": "AES-512-GCM"}, "ciphers[0].key_bits: aes has no 512-bit key. Use 128, 192"),
        ({"ciphers": "{cipher: aes, modes: gmc}"}, "modes: unknown mode 'gmc'. Did you mean 'gcm'"),
        ({"ciphers": "aes"}, "ciphers[0].modes: aes needs a mode"),
        ({"ciphers": "{cipher: aes, mode: gcm}"}, "unknown key 'mode'. Did you mean 'modes'?"),
        ({"ciphers": "Twofish-128-CBC"}, "no cell of the study can run: pycryptodome does not"),
        ({"ciphers": "mine.py"}, "mine.py is no readable file"),
        ({"ciphers": None}, "ciphers: this key is required"),
        ({"backends": "opnssl"}, "Did you mean 'openssl'?"),
        ({"backends": "{backend: openssl, prefix: nowhere}"}, "backends[0].prefix: "),
        ({"inputs": "{path: gone.png}"}, "gone.png does not exist"),
        ({"inputs": "{path: /dev/zero}"}, "is not an ordinary file"),
        ({"inputs": "{path: s.yaml, pixels: true}"}, "s.yaml is not an image"),
        ({"inputs": "{kind: docx, sizes: 1 kB}"}, "too small for a generated docx"),
        ({"inputs": "{kind: random, sizes: 17 GiB}"}, "over the limit of 16 GiB"),
        ({"inputs": "{kind: random, sizes: '1,500 kB'}"}, "no comma"),
        ({"inputs": "{kind: random, sizes: [1,500 kB]}"}, "line 3: '1,500 kB' could be"),
        ({"inputs": "{kind: random, sizes: 0.5 B}"}, "not a whole number of bytes"),
        ({"inputs": "[{kind: random"}, "not valid YAML"),
        (
            {"title": "a\ntitle: b"},
            "line 5, column 1: not valid YAML: the key 'title' is given twice",
        ),
        (
            {"backends": None, "title": "a\nbackends:\u00a0go"},
            "line 4: not valid YAML: it has a no-b",
        ),
        ({"titel": "a"}, "unknown key 'titel'. Did you mean 'title'?"),
        ({"groups": "[{}, {ciphers: rc5}]"}, "groups[1].ciphers[0].cipher: unknown cipher"),
        ({"bibliography": "gone.bib"}, "bibliography: "),
        ({"title": f"a\n{ALIASES}"}, "over 100,000 values"),
        ({"title": "[" * 5000}, "over 20 levels"),
        ({"aad_bytes": MANY, "nonce_bytes": MANY}, "over 200,000 cells"),
        (part("a: {mode: gmc}, b: {}, ratio: faster"), "claims[0].parts[0].a.mode: "),
        (part("a: {}, b: {}, ratio: fastre"), "Did you mean 'faster'?"),
        (part("a: {}, b: {}, ratio: [2, 1]"), "reversed"),
        (part("a: {}, b: {}, ratio: 2"), "[low, high]"),
        (part("a: {}, ratio: faster"), "needs 'b'"),
        (part("experiment: memory, measure: peak, value: [0, 1]"), "no measure 'peak'"),
    ],
)
def test_a_mistake_is_told_the_file_the_field_and_the_fix(plan, tmp_path, keys, message):
    with pytest.raises(CipherbenchError, match=re.escape(message)) as error:
        plan(**keys)
    assert str(error.value).startswith(f"{tmp_path / 's.yaml'}: ")


@pytest.mark.parametrize(
    "content",
    [b"", b"- a\n", b"\xff\xd8\xff\x00", b"#" * (2 << 20), b"a: !!python/object:os.x {}"],
    ids=len,
)
def test_a_file_that_is_no_study(plan, content):
    with pytest.raises(CipherbenchError, match=r"s\.yaml: "):
        plan(content)


def test_an_unreadable_file_is_refused(plan, tmp_path):
    # The superuser ignores permissions, but not even it can open this one for reading.
    (locked := tmp_path / "locked").touch(0)
    path = "/proc/sys/vm/drop_caches" if os.geteuid() == 0 else locked
    with pytest.raises(CipherbenchError, match="cannot be read: Permission denied"):
        plan(inputs=f"{{path: {path}}}")


@given(st.integers(0, 1 << 40))
def test_a_size_survives_being_written(size):
    assert parse_size(format_size(size)) == size


def test_the_schemas_and_the_reference_match_the_models():
    for path, expected in reference.generated().items():
        assert path.read_text() == expected, "Run python -m cipherbench.planning.reference"
    for name, effort in EFFORTS.items():
        assert f"| `{name}` | {effort.rounds} | up to {effort.passes}" in reference.PAGE.read_text()


def test_init_writes_a_study_that_plans_and_fits_its_schema(tmp_path):
    succeeded(cipherbench(tmp_path, "init", "mine"))
    study = yaml.safe_load((tmp_path / "mine/study.yaml").read_text())
    schema = json.loads((tmp_path / "mine/study.schema.json").read_text())
    jsonschema.validate(study, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(study | {"timing": "quick"}, schema)
    shown = succeeded(cipherbench(tmp_path, "plan", "mine/study.yaml", "--all")).stdout
    assert "cryptography/chacha20-256-poly1305/random-1MB/decrypt" in shown
    assert re.search(r"about \d+ (s|min), [\d.]+ [GM]B of memory and [\d.]+ MB of disk", shown)
    assert "exists" in cipherbench(tmp_path, "init", "mine").stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine"]
