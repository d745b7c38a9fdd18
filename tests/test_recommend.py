"""`cipherbench recommend`, on stored runs whose true times are known."""

import shutil

import pytest

from cipherbench import layout
from cipherbench.advice.allowed import STANDARDS
from cipherbench.advice.choice import Need, recommend
from cipherbench.advice.stored import StoredRun
from cipherbench.commands import main
from synthetic import write_raw

STUDY = """
backends: [libgcrypt]
inputs: [{kind: random, sizes: [1000, 100 kB]}]
operations: [encrypt]
compare: []
groups:
  - ciphers: [AES-128-GCM, AES-128-OCB, AES-128-CCM, AES-128-SIV, ChaCha20-Poly1305]
  - {ciphers: [AES-128-XTS], timing: steady}
  - {ciphers: [AES-128-GCM], backends: [openssl], operations: [encrypt, decrypt]}
  - {ciphers: [AES-128-ECB, AES-128-CTR, RC4, 3DES-192-EAX, Serpent-128-GCM]}
  - {ciphers: [XChaCha20-Poly1305], backends: [libsodium]}
  - {ciphers: [AES-192-GCM-SIV], backends: [openssl]}
  - {ciphers: [AES-128-GCM], tag_bytes: 12}
  - {ciphers: [AES-128-GCM], nonce_bytes: 4}
  - {ciphers: [AES-128-GCM], hardware_aes: off}
  - {ciphers: [AES-256-GCM], extra_work: 10}
  - {ciphers: [AES-128-OCB], copies: 2}
  - {ciphers: [{file: own.py, authenticated: true}]}
  - {ciphers: [AES-128-GCM], backends: [./command]}
"""
NS_PER_BYTE = {
    "libgcrypt/aes-128-gcm": 1,
    "libgcrypt/aes-128-ocb": 1.02,
    "openssl/aes-128-gcm": 2,
    "libgcrypt/chacha20-256-poly1305": 3,
    "libgcrypt/aes-128-ccm": 4,
    "libgcrypt/aes-128-siv": 5,
}


def truth(cell):
    """Everything that must not be recommended is the fastest."""
    usual = cell.id.count("/") == 3
    per_byte = NS_PER_BYTE.get(f"{cell.backend}/{cell.algorithm}") if usual else None
    return 1000 + per_byte * cell.bytes if per_byte else 100


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    (folder / "own.py").write_text("def encrypt(): ...\ndef decrypt(): ...\n")
    (folder / "command").mkdir()
    (folder / "command" / "backend.yaml").write_text(
        "{family: x, run: x, container: true, offers: [{cipher: aes}]}"
    )
    (folder / "study.yaml").write_text(STUDY)
    store = write_raw(folder / "results", folder / "study.yaml", truth=truth, rounds=5)
    return StoredRun.open(store.folder)


@pytest.fixture
def choose(stored):
    def choices(*need, summary=stored.summary, **more):
        table = recommend(summary, Need(*need, **more), stored.containers).choices
        names = [
            f"{r.backend}/{r.cipher}-{r.key_bits}-{r.mode}" for r in table.itertuples(index=False)
        ]
        return table.set_axis(names)

    return choices


@pytest.fixture
def ask(capsys):
    def run(*arguments):
        status = main(["recommend", *map(str, arguments)])
        return status, " ".join("".join(capsys.readouterr()).split())

    return run


@pytest.mark.parametrize("purpose", ["message", "network", "file"])
def test_only_safe_choices_are_ranked_and_near_ones_tie(choose, purpose):
    found = choose(100_000, purpose)
    assert list(found.index) == list(NS_PER_BYTE)
    assert list(found["tied"]) == [True, True, False, False, False, False]
    true = [1000 + 100_000 * cost for cost in NS_PER_BYTE.values()]
    assert list(found["time_ns"]) == pytest.approx(true, rel=0.02)


def test_purposes_have_their_own_modes(choose):
    assert list(choose(1000, "disk").index) == ["libgcrypt/aes-128-xts"]
    assert list(choose(1000, "nonces-may-repeat").index) == ["libgcrypt/aes-128-siv"]


def test_without_hardware_aes_chacha_still_competes(choose):
    found = choose(1000, hardware_aes=False)
    assert list(found.index) == ["libgcrypt/aes-128-gcm", "libgcrypt/chacha20-256-poly1305"]
    assert found["time_ns"].iloc[0] == pytest.approx(100, rel=0.02)


@pytest.mark.parametrize(
    ("size", "basis", "ns"),
    [
        (20_000, "interpolated", 21_000),
        (0, "extrapolated", 2000),
        (1_000_000, "extrapolated", 1_010_000),
    ],
)
def test_other_sizes_are_estimated(choose, size, basis, ns):
    row = choose(size).loc["libgcrypt/aes-128-gcm"]
    assert (row["basis"], row["time_ns"]) == (basis, pytest.approx(ns, rel=0.02))


def test_a_mode_must_hold_the_size_asked_for(choose):
    assert "libgcrypt/aes-128-ccm" in choose((1 << 32) - 1).index
    assert "libgcrypt/aes-128-ccm" not in choose(1 << 32).index
    assert set(choose(1 << 36)["mode"]) == {"ocb", "poly1305", "siv"}
    assert choose(15, "disk").empty


def test_the_nearest_measurement_counts_and_not_the_fastest(stored, choose):
    summary = stored.summary.copy()
    lucky = (summary["backend"] == "openssl") & (summary["bytes"] == 1000)
    summary.loc[lucky, ["study", "time_ns"]] = "another", 1.0
    row = choose(100_000, summary=summary).loc["openssl/aes-128-gcm"]
    assert (row["study"], row["basis"]) == ("study", "measured")


def test_wide_or_missing_intervals_separate_nothing(stored, choose):
    for factor in 3, float("nan"):
        times = stored.summary["time_ns"]
        summary = stored.summary.assign(time_lo_ns=times / factor, time_hi_ns=times * factor)
        assert choose(100_000, summary=summary)["tied"].all()


@pytest.mark.parametrize(
    ("options", "phrases"),
    [
        (
            "--size 100kB",
            ["cannot separate: AES-128-GCM on libgcrypt, AES-128-OCB on libgcrypt.", "RFC 7253"],
        ),
        ("--size 1500", ["1500 B was not measured", "between 1 kB and 100 kB"]),
        ("--size 1kB --rows 1", ["Not shown: 5 more, 1 of them tied"]),
        ("--size 1kB --purpose network", ["steady timing, so one-shot is used instead"]),
        ("--size 1kB --operation decrypt", ["only safe choice measured: AES-128-GCM on openssl"]),
        ("--size 1kB --backend libsodium", ["No safe choice was measured."]),
        (
            "--size 1kB --timing steady",
            ["No safe choice was measured.", "6 with --timing one-shot --operation encrypt"],
        ),
        ("--size 1GB --purpose disk", ["No safe choice was measured.", "XTS takes 16 bytes to"]),
    ],
)
def test_the_answer_says_what_it_rests_on(stored, ask, options, phrases):
    status, said = ask(stored.folder.parent, *options.split())
    assert status == 0
    assert [phrase for phrase in [*phrases, "Test CPU"] if phrase not in said] == []


def test_a_file_gives_its_size(stored, ask, tmp_path):
    (tmp_path / "scan").write_bytes(bytes(1000))
    _, said = ask(stored.folder, "--file", tmp_path / "scan")
    assert "For a file: 1 kB" in said
    assert "not measured" not in said


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--size 1,500", "--size: '1,500' is not a size"),
        (f"--size {10**400}", "--size: no message is that long"),
        ("--file absent", "--file: absent is not a file"),
        ("--size 1 --backend opensl", "Did you mean 'openssl'?"),
    ],
)
def test_bad_options_are_named(stored, ask, options, message):
    status, said = ask(stored.folder, *options.split())
    assert status == 1
    assert message in said


def test_the_reference_run_stands_in_only_for_missing_results(stored, ask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(layout, "REFERENCE", tmp_path / "reference")
    assert "results/raw does not exist" in ask("--size", 1)[1]
    shutil.copytree(stored.folder, "reference")
    assert "the project's reference run" in ask("--size", 1)[1]
    assert ask("absent", "--size", 1)[0] == 1
    shutil.copytree(stored.folder, "results/raw")
    assert "reference" not in ask("--size", 1)[1]


def test_failed_controls_are_passed_on(ask, tmp_path):
    write_raw(tmp_path, "controls", truth=lambda cell: 1000 * cell.copy, rounds=3)
    _, said = ask(tmp_path, "--size", "1KiB")
    assert "The controls failed" in said
    assert "No safe choice was measured." in said


def test_the_page_names_every_standard():
    page = (layout.ROOT / "docs" / "recommend.md").read_text("utf-8")
    assert [each.documents for each in STANDARDS.values() if each.documents not in page] == []
