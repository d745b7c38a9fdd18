"""The experiments other than timing, for any study's section (docs/experiments.md)."""

from collections.abc import Mapping

import pandas as pd

from cipherbench.catalog.digits import time_unit
from cipherbench.report import charts, labels, pictures
from cipherbench.report.document import Exhibit, Section
from cipherbench.report.numbers import MISSING, interval, number, span
from cipherbench.report.text import Markdown, blocks
from cipherbench.report.timing import about, spread_inputs

_CHECKS = {"pass": "passed", "fail": "failed", "not-applicable": MISSING}
_MB = 1e6


def everything(section: Section) -> Markdown:
    """A subsection for each experiment that the study ran."""
    each = (forgery, bitflip, avalanche, leakage, image, memory, size)
    return blocks(experiment(section) for experiment in each)


def forgery(section: Section) -> Markdown:
    if (rows := section.rows("forgery")).empty:
        return Markdown()
    unit, scale = time_unit(rows["reject_mean_ns"].median())
    columns = {
        "Tag (bits)": rows["tag_bits"],
        "Tries": rows["tries"],
        "Accepted": rows["accepted"],
        "Detected, at least (%)": (rows["detected_lo_percent"] * 100 // 1 / 100).map(
            "{:.2f}".format
        ),
        "Bound (log₂)": rows["bound_log2"],
        f"Time to reject ({unit})": rows["reject_mean_ns"] / scale,
        f"SD ({unit})": rows["reject_sd_ns"] / scale,
    }
    caption = (
        f"Forged messages{_about(rows)}. The share detected is the lower end of its exact 95% "
        "interval. The bound is the mode's limit on the success of one try."
    )
    short = rows["expected_accepted"] >= 0.01
    return section.fill(
        "experiments/forgery",
        table=_table(section, "forgery", rows.drop(columns="tag_bytes"), columns, caption),
        long=rows[~short],
        short=rows[short],
    )


def bitflip(section: Section) -> Markdown:
    if (rows := section.rows("bitflip")).empty:
        return Markdown()
    columns = {
        "Detected (%)": rows["detected_percent"],
        "Bits changed": rows["bits_changed"],
        "In the same block": rows["bits_same_block"],
        "In the next": rows["bits_next_block"],
        "Blocks": rows["blocks_changed"],
        "Theory": rows["theory"].fillna(""),
    }
    caption = f"What one flipped ciphertext bit does to the plaintext{_about(rows)}, as means."
    return section.fill(
        "experiments/bitflip",
        table=_table(section, "bitflip", rows, columns, caption),
        rows=rows,
        detecting=rows[rows["detected"] == rows["trials"]],
        surprising=rows[rows["as_theory"] == "no"],
    )


def avalanche(section: Section) -> Markdown:
    rows, whole = section.rows("avalanche"), section.rows("avalanche_whole")
    if rows.empty:
        return Markdown()
    percents = map(interval, rows["percent"], rows["percent_lo"], rows["percent_hi"])
    columns = {
        "Flipped": rows["flipped"],
        "Trials": rows["trials"],
        "Bits changed (%)": list(percents),
        "SD": rows["sd_percent"],
        "Ideal SD": rows["expected_sd_percent"],
        "Strict criterion": list(map(span, rows["sac_min"], rows["sac_max"])),
        "Check": rows["check"].map(_CHECKS),
    }
    caption = (
        "Avalanche on one block: the mean with its 95% interval, and the SD of single trials. The "
        "strict criterion is the range of the chance that one input bit changes one output bit."
    )
    named = rows[["label", "backend"]]
    judged = rows[rows["check"] != "not-applicable"]
    counts = section.rows("avalanche_distribution").merge(judged[["cell", "flipped"]])
    return section.fill(
        "experiments/avalanche",
        table=_table(section, "avalanche", named, columns, caption),
        distribution=section.figure(
            "avalanche",
            pictures.distribution(counts) if len(counts) else None,
            "The share of a block's bits that one flip changes (marks), and the binomial "
            "distribution that an ideal cipher gives (line).",
        ),
        whole=_whole_ciphertext(section, whole),
        judged=judged,
        failed=rows[rows["check"] == "fail"],
    )


def leakage(section: Section) -> Markdown:
    if (rows := section.rows("leakage")).empty:
        return Markdown()
    columns = {
        "Blocks": rows["blocks"],
        "Repeated in plaintext": rows["plaintext_repeated_blocks"],
        "Repeated in ciphertext": rows["repeated_blocks"],
        "Plaintext entropy (bits)": rows["plaintext_entropy"],
        "Ciphertext entropy (bits)": rows["entropy"],
    }
    caption = f"Blocks that equal an earlier one, and the entropy of single bytes{_about(rows)}."
    shown = section.rows("leakage_pictures")
    chance = rows["expected_by_chance"]
    return section.fill(
        "experiments/leakage",
        table=_table(section, "leakage", rows, columns, caption),
        pictures=section.figure(
            "leakage",
            pictures.gallery(shown) if len(shown) else None,
            "A picture, and its ciphertexts read as pictures of the same shape.",
        ),
        leaking=rows[rows["repeated_blocks"] > chance + 5 * chance**0.5 + 0.5],
    )


def image(section: Section) -> Markdown:
    if (rows := section.rows("image")).empty:
        return Markdown()
    directions = ["correlation_horizontal", "correlation_vertical", "correlation_diagonal"]
    measures = pd.DataFrame(
        {
            "Entropy (bits)": rows["entropy"].map("{:.4f}".format),
            "Ideal entropy": rows["entropy_ideal"].map("{:.4f}".format),
            "χ²": rows["chi_square"],
            "Correlation": rows[directions].abs().max(axis=1),
            "NPCR (%)": rows["npcr"],
            "UACI (%)": rows["uaci"],
            "Key NPCR (%)": rows["key_npcr"],
            "Key UACI (%)": rows["key_uaci"],
        }
    )
    ideal = rows[["chi_square_ideal", "npcr_ideal", "uaci_ideal"]].max()
    caption = (
        f"Image statistics{_about(rows)}. The correlation is the largest in size between "
        "neighbours in any direction. Random pixels give "
        f"χ² {number(ideal.iloc[0])}, correlation 0, NPCR {number(ideal.iloc[1])}% and UACI "
        f"{number(ideal.iloc[2])}%."
    )
    counts = section.rows("image_histograms")
    return section.fill(
        "experiments/image",
        table=_table(section, "image", rows, {"Channel": rows["channel"], **measures}, caption),
        histograms=section.figure(
            "histograms",
            pictures.histograms(counts) if len(counts) else None,
            "Histograms of pixel values, with the channels added up. The dashed line is flat.",
        ),
    )


def memory(section: Section) -> Markdown:
    if (rows := section.rows("memory")).empty:
        return Markdown()
    rows = rows.sort_values(["label", "operation"], ascending=[True, False], kind="stable")
    largest = rows[rows["bytes"] == rows["bytes"].max()]
    columns = {
        "Peak (MB)": largest["peak_bytes"] / _MB,
        "Above baseline (MB)": largest["above_baseline_bytes"] / _MB,
        "Copies of the message": largest["copies"],
    }
    peaks, title = rows.assign(value=rows["peak_bytes"] / _MB), "Peak memory (MB)"
    caption = f"Peak memory of a new process that makes one call{_about(rows)}."
    return section.fill(
        "experiments/memory",
        table=_table(section, "memory", largest, columns, f"Peak memory{_about(largest)}."),
        figure=section.figure(
            "memory", charts.against_size(peaks, title) if charts.by_size(rows) else None, caption
        ),
        largest=largest,
    )


def size(section: Section) -> Markdown:
    if (rows := section.rows("size")).empty:
        return Markdown()
    shown = spread_inputs(rows, 2).sort_index()
    columns = {
        "Padding (B)": shown["padding_bytes"],
        "Nonce (B)": shown["nonce_bytes"],
        "Tag (B)": shown["tag_bytes"],
        "In all (B)": shown["total_bytes"],
        "Growth (%)": (shown["expansion"] - 1) * 100,
    }
    caption = f"What has to be stored, at the extremes of size{_about(shown)}."
    table = _table(section, "size", shown, columns, caption)
    return section.fill("experiments/size", table=table, rows=rows)


def _whole_ciphertext(section: Section, rows: pd.DataFrame) -> Exhibit:
    if rows.empty:
        return section.table("avalanche_whole", rows, "")
    rows = spread_inputs(rows, 6)
    rows = rows.assign(row=labels.distinct(rows, ["input"]), at=labels.named(rows, ["input"]))
    both = [
        number(found) + ("" if pd.isna(expected) else f" ({number(expected)})")
        for found, expected in zip(rows["percent"], rows["expected_percent"], strict=True)
    ]
    frame = rows.assign(both=both).pivot_table(
        "both", ["row", "flipped"], "at", "first", sort=False
    )
    caption = (
        f"The percentage of the whole ciphertext that one flipped bit changes{_about(rows)}. In "
        "brackets is what the mode should give."
    )
    frame = frame.reset_index(names=["Cell", "Flipped"])
    return section.table("avalanche_whole", frame, caption, "avalanche_whole")


def _about(rows: pd.DataFrame) -> str:
    """An experiment takes a cell whatever its timing, and all but `memory` only encrypt."""
    return about(rows.drop(columns=["operation", "timing"]))


def _table(
    section: Section, name: str, rows: pd.DataFrame, columns: Mapping[str, object], caption: str
) -> Exhibit:
    """The experiment's table of this name, with its rows named by what tells them apart."""
    frame = pd.DataFrame({"Cell": labels.distinct(rows), **columns})
    return section.table(name, frame, caption, name)
