"""Times, comparisons, rankings, fits and effect sizes, for any study's section.

Each exhibit takes rows of the table that it shows, so a section may choose any part of its study.
"""

import pandas as pd

from cipherbench.catalog.digits import time_unit
from cipherbench.report import charts, labels
from cipherbench.report.document import MOST_ROWS, Exhibit, Section
from cipherbench.report.numbers import duration, interval, number, percent
from cipherbench.report.text import counted, listing

MOST_COLUMNS = 8
LONGEST_HEADING = 16
FACTOR_NAMES = {
    "key_bits": "key size",
    "hardware_aes": "hardware AES",
    "aad_bytes": "associated data",
    "tag_bytes": "tag length",
    "nonce_bytes": "nonce length",
    "extra_work": "extra work",
}


def figure(section: Section, name: str, cells: pd.DataFrame, quantity: charts.Quantity) -> Exhibit:
    what = "Time for one message" if quantity == "time" else "Throughput"
    caption = f"{what}{about(cells)}, with 95% intervals."
    if (cells["bytes"] == 0).any() and (quantity == "throughput" or charts.by_size(cells)):
        caption += " An empty input has no place on the logarithmic axis."
    return section.figure(name, charts.timing(cells, quantity) if len(cells) else None, caption)


def table(section: Section, name: str, cells: pd.DataFrame, quantity: charts.Quantity) -> Exhibit:
    """A column an input; with one input or long names, a row a cell, with intervals."""
    if cells["input"].nunique() <= 1 or max(map(len, labels.inputs(cells))) > LONGEST_HEADING:
        return _with_intervals(section, name, cells)
    cells = spread_inputs(cells.assign(row=marked(cells, ["input"])))
    columns = {}
    for heading, same in cells.groupby(labels.named(cells, ["input"]), sort=False):
        unit, scale = time_unit(same["time_ns"].min())
        values = same["time_ns"] / scale if quantity == "time" else same["mb_per_s"]
        header = f"{heading} ({unit})" if quantity == "time" else heading
        columns[header] = pd.Series(values.to_numpy(), index=same["row"])
    order = cells.sort_index()["row"].unique()
    frame = pd.DataFrame(columns).loc[order].reset_index(names="Cell")
    what = "Time for one message" if quantity == "time" else "Throughput in MB/s"
    caption = f"{what}{about(cells)}. tables/summary.csv has every input and interval."
    return section.table(name, frame, caption + footnote(cells), "summary")


def pairs(section: Section, compared: pd.DataFrame) -> pd.DataFrame:
    """Rows of `comparisons` with the factors of `a`, and the two sides in words.

    `pair` is what differs, as "a / b", and `setting` is what the two have in common.
    """
    cells = section.rows("summary").set_index("cell")
    described = []
    for factor, same in compared.groupby("factor", sort=False):
        own = "label" if factor in ("algorithm", "cipher", "key_bits", "mode") else str(factor)
        a, b = (cells.loc[same[side]].set_index(same.index) for side in "ab")
        names = labels.named(pd.concat([a, b]), [own], "default").to_numpy()
        described.append(
            a.drop(columns=same.columns, errors="ignore")
            .join(same)
            .assign(
                pair=names[: len(a)] + " / " + names[len(a) :],
                setting=labels.named(a, labels.varying(a, [own])),
            )
        )
    return pd.concat(described) if described else compared.assign(pair="", setting="")


def comparisons(section: Section, name: str, compared: pd.DataFrame) -> Exhibit:
    """Each comparison if they are few, and otherwise each pair's range and count of verdicts."""
    rows = pairs(section, compared)
    if len(rows) <= MOST_ROWS // 2:
        ratios = map(interval, *(rows[f"ratio{end}"] for end in ("", "_lo", "_hi")))
        columns = {"a / b": rows["pair"], "At": rows["setting"], "Ratio of times": list(ratios)}
        frame = pd.DataFrame(columns | {"Adjusted p": rows["p_adjusted"], "a is": rows["verdict"]})
        frame = frame if rows["setting"].any() else frame.drop(columns="At")
        return section.table(name, frame, "Comparisons, with 95% intervals.", "comparisons")
    ratio = rows.groupby("pair", sort=False)["ratio"]
    frame = pd.DataFrame({"Least": ratio.min(), "Median": ratio.median(), "Most": ratio.max()})
    for verdict in ("faster", "equivalent", "slower", "inconclusive"):
        frame[verdict.capitalize()] = (rows["verdict"] == verdict).groupby(rows["pair"]).sum()
    caption = "Comparisons: the ratio of times over all settings, and how often a got each verdict."
    return section.table(name, frame.reset_index(names="a / b"), caption, "comparisons")


def ratio_figure(section: Section, name: str, compared: pd.DataFrame) -> Exhibit:
    """At the largest input, since a figure has no room for every comparison."""
    rows, chart, where = pairs(section, compared), None, ""
    if len(rows):
        largest = rows[rows["bytes"] == rows["bytes"].max()]
        rows = pairs(section, compared.loc[largest.index]) if len(rows) > 16 else rows
        chart, where = charts.ratios(rows, ["pair", "setting"]), about(rows.drop(columns="label"))
    caption = f"Ratios of times{where}, with 95% intervals. Dashed lines mark the margin."
    return section.figure(name, chart, caption)


def rankings(section: Section, name: str, ranked: pd.DataFrame) -> Exhibit:
    """From one group's rows of `rankings`."""
    if ranked.empty:
        return section.table(name, ranked, "")
    cells = section.rows("summary").merge(ranked[["cell", "rank"]].drop_duplicates("cell"))
    cells = spread_inputs(cells)
    settings = labels.varying(cells, ["label", "input"])
    cells = cells.assign(row=labels.named(cells, [*settings, "label"]))
    cells = cells.assign(
        column=charts.short_labels(labels.named(cells, ["input"]), LONGEST_HEADING)
    )
    frame = cells.pivot_table("rank", "row", "column", "min", sort=False).astype("Int64")
    order = cells.assign(mean=cells.groupby("row")["rank"].transform("mean")).sort_index()
    order["setting"] = pd.factorize(labels.named(order, settings))[0]
    frame = frame.loc[order.sort_values(["setting", "mean"], kind="stable")["row"].unique()]
    caption = (
        f"Ranks{about(cells)}. A rank is one more than the number of algorithms shown to be "
        "faster, so those that the data cannot separate share one."
    )
    return section.table(name, frame.reset_index(names="Cell"), caption, "rankings")


def fits(section: Section, name: str, fitted: pd.DataFrame) -> Exhibit:
    if fitted.empty:
        return section.table(name, fitted, "")
    unit, scale = time_unit(fitted["ns_per_message"].median())
    frame = pd.DataFrame(
        {
            "Cell": labels.distinct(fitted),
            f"Cost a message ({unit})": intervals(fitted, "ns_per_message", scale),
            "Cost a byte (ns)": intervals(fitted, "ns_per_byte"),
            "Worst error (%)": fitted["worst_error"] * 100,
        }
    )
    caption = (
        f"Time fitted as a cost a message plus a cost a byte{about(fitted)}, with 95% intervals. "
        "The last column is the fit's largest miss at any size."
    )
    return section.table(name, frame, caption, "fits")


def effects(section: Section, name: str, shares: pd.DataFrame) -> Exhibit:
    """A row a group, a column a factor."""
    if shares.empty:
        return section.table(name, shares, "")
    frame = shares.pivot_table("eta_squared", "group", "factor", sort=False)
    last = [factor for factor in ("interactions", "round", "noise") if factor in frame]
    frame = frame[[*frame.columns.drop(last), *last]].map(
        lambda share: "<0.01" if share < 1e-4 else number(100 * share)
    )
    frame = frame.rename(columns=FACTOR_NAMES).reset_index(names="Group")
    caption = "Effect sizes: each factor's share (η², in %) of the variance in log time a byte."
    return section.table(name, frame, caption, "effects")


def leader_sentence(section: Section, ranked: pd.DataFrame) -> str:
    """Which algorithms no other was shown to beat, at the largest input of one group's ranks."""
    if ranked.empty:
        return ""
    cells = section.rows("summary").merge(ranked[["cell", "rank"]].drop_duplicates("cell"))
    cells = cells.sort_values("bytes", ascending=False, kind="stable")
    setting = labels.named(cells, labels.varying(cells, ["label"]))
    cells = cells[setting == setting.iloc[0]].sort_values("time_ns", kind="stable")
    first, best, worst = cells[cells["rank"] == 1], cells.iloc[0], cells.iloc[-1]
    where = labels.shared(cells.drop(columns="label"))
    extremes = (
        f"Times run from {duration(best['time_ns'])} for {best['label']} to "
        f"{duration(worst['time_ns'])} for {worst['label']}."
    )
    if len(first) == len(cells):
        return f"At the largest input ({where}) no algorithm is shown to beat another. {extremes}"
    verb = "ranks first" if len(first) == 1 else "share the first rank"
    return f"At the largest input ({where}), {listing(first['label'])} {verb}. {extremes}"


def verdict_sentence(compared: pd.DataFrame) -> str:
    if compared.empty:
        return ""
    counts = compared["verdict"].value_counts()
    half = ((compared["ratio_hi"] / compared["ratio_lo"]) ** 0.5).median() - 1
    return (
        f"Of {counted(len(compared), 'comparison')}, a difference is shown in "
        f"{counts.get('faster', 0) + counts.get('slower', 0):,}, equivalence in "
        f"{counts.get('equivalent', 0):,} and neither in {counts.get('inconclusive', 0):,}."
        + ("" if pd.isna(half) else f" The median interval is ±{percent(half)}.")
    )


def intervals(rows: pd.DataFrame, column: str, scale: float = 1) -> list[str]:
    """A column with its `_lo` and `_hi`, as `value [low, high]`."""
    return list(map(interval, *(rows[f"{column}{end}"] / scale for end in ("", "_lo", "_hi"))))


def about(cells: pd.DataFrame) -> str:
    """What the cells have in common, in brackets."""
    return f" ({common})" if (common := labels.shared(cells)) else ""


def marked(cells: pd.DataFrame, without: list[str]) -> "pd.Series[str]":
    """Names for rows of `summary`, with a dagger where no second library confirmed the output."""
    names = labels.distinct(cells, without)
    alone = labels.unwitnessed(cells).groupby(names).transform("any")
    return names.mask(alone, names + f"\u00a0{labels.UNWITNESSED}")


def footnote(cells: pd.DataFrame) -> str:
    note = f" {labels.UNWITNESSED}\u00a0Self-checked: no second library confirms the output."
    return note if labels.unwitnessed(cells).any() else ""


def spread_inputs(cells: pd.DataFrame, most: int = MOST_COLUMNS) -> pd.DataFrame:
    """In order of size, at no more inputs than a table has room for, the extremes among them."""
    cells = cells.sort_values("bytes", kind="stable")
    inputs = cells["input"].unique()
    kept = {inputs[round(step * (len(inputs) - 1) / (most - 1))] for step in range(most)}
    return cells[cells["input"].isin(kept)]


def _with_intervals(section: Section, name: str, cells: pd.DataFrame) -> Exhibit:
    if cells.empty:
        return section.table(name, cells, "")
    unit, scale = time_unit(cells["time_ns"].min())
    times = (cells[f"time{end}_ns"] / scale for end in ("", "_lo", "_hi"))
    frame = pd.DataFrame(
        {
            "Cell": marked(cells, []),
            f"Time ({unit})": list(map(interval, *times)),
            "Throughput (MB/s)": intervals(cells, "mb_per_s"),
        }
    )
    caption = f"Time and throughput{about(cells)}, with 95% intervals.{footnote(cells)}"
    return section.table(name, frame, caption, "summary")
