"""The reference run's page in headless Chromium, held against its CSV tables."""

import csv
import io
import re

import pandas as pd
import pytest

from reading import downloaded, opened, settle


def table(results, name):
    return pd.read_csv(results / "tables" / f"{name}.csv")


def saved(page):
    return pd.read_csv(io.BytesIO(downloaded(page, page.locator("#download").click)))


def tick(page, title, *values):
    menu = page.locator("#filters details", has_text=f"{title}:")
    menu.locator("summary").click()
    for value in values:
        menu.get_by_label(value, exact=True).check()
    page.keyboard.press("Escape")
    settle(page)


def column(page, place, within="#rows"):
    return page.locator(f"{within} tbody td:nth-child({place})").all_text_contents()


def figures(text):
    return [float(found.replace(",", "")) for found in re.findall(r"\d[\d,]*\.?\d*", text)]


def test_the_page_is_one_file_of_at_most_10_mb(rebuilt):
    assert (rebuilt / "paper.html").stat().st_size <= 10_000_000


def test_filtering_sorting_and_downloading(rebuilt):
    summary = table(rebuilt, "summary")
    wanted = summary.query(
        "backend in ['openssl', 'go'] and cipher == 'aes' and mode == 'gcm' and bytes == 16384"
    ).sort_values("mb_per_s", ascending=False, ignore_index=True)
    with opened(rebuilt / "paper.html") as page:
        assert page.inner_text("#count").endswith(f"of {len(summary):,}")
        tick(page, "Library", "openssl", "go")
        tick(page, "Cipher", "aes")
        tick(page, "Mode", "gcm")
        tick(page, "Size", "16 KiB")
        assert page.inner_text("#count") == f"Rows 1 to {len(wanted)} of {len(wanted)}"
        marks = page.locator("#chart .mark-symbol.role-mark path")
        assert marks.count() == len(wanted) > 4

        header = page.locator("#rows").get_by_role("button", name="Throughput")
        for rows in (wanted[::-1], wanted):
            header.click()
            shown = [figures(text)[0] for text in column(page, 9)]
            assert shown == pytest.approx(list(rows["mb_per_s"]), rel=0.006)
        pd.testing.assert_frame_equal(saved(page), wanted, check_dtype=False)

        settle(page)
        marks.first.hover(force=True)
        rates = figures(page.inner_text("#tooltip").rpartition("MB/s")[2])
        intervals = wanted[["mb_per_s", "mb_per_s_lo", "mb_per_s_hi"]].to_numpy()
        assert any(rates == pytest.approx(list(each), rel=0.006) for each in intervals)

        page.get_by_label("Comparisons", exact=True).check()
        compared = table(rebuilt, "comparisons")
        cells = set(wanted["study"] + wanted["cell"])
        touching = [(compared["study"] + compared[side]).isin(cells) for side in "ab"]
        assert len(saved(page)) == (touching[0] | touching[1]).sum() > 0

        tick(page, "Study", "tools")
        assert page.inner_text("#count") == "No row matches"
        page.get_by_role("button", name="Clear filters").click()
        page.get_by_role("button", name="Next", exact=True).click()
        assert page.inner_text("#count") == f"Rows 26 to 50 of {len(compared):,}"

        whole = page.locator("#whole button")
        files = {file.name: file for file in rebuilt.glob("tables/*.csv")}
        assert set(whole.all_text_contents()) == set(files)
        for name in ("claims.csv", "comparisons.csv"):
            button = whole.get_by_text(name, exact=True)
            assert downloaded(page, button.click) == files[name].read_bytes()


def test_each_claim_links_to_its_comparisons(rebuilt):
    claims, parts = table(rebuilt, "claims"), table(rebuilt, "claim_parts")
    first = claims.iloc[0]
    with opened(rebuilt / "paper.html", f"#claim={first['study']}/{first['claim']}") as page:
        assert first["evidence"] in page.text_content("#claim")
        tick(page, "Library", "go")  # a link must not inherit this
        for claim in claims[::-1].itertuples():
            printed = page.locator(f"#tbl-{claim.study}-claims")
            printed.get_by_text(claim.statement, exact=True).click()
            page.wait_for_selector(f"#claim >> text={claim.statement}")
            assert page.inner_text("#count").endswith(f" of {claim.parts_measured}")
        own = parts[parts["claim"] == first["claim"]]
        assert list(saved(page)["estimate"]) == list(own["estimate"])


def test_the_papers_own_tables_sort_and_download(rebuilt):
    with opened(rebuilt / "paper.html") as page:
        corpus = page.locator("#tbl-corpus")
        corpus.get_by_role("button", name="Bytes").click()
        sizes = [figures(text)[0] for text in column(page, 2, "#tbl-corpus")]
        assert sizes == sorted(sizes)
        assert sizes[-1] > 1000 * sizes[0]
        text = downloaded(page, corpus.get_by_role("button", name="Download").click).decode()
        assert [row["Input"] for row in csv.DictReader(text.splitlines())] == column(
            page, 1, "#tbl-corpus"
        )


def test_the_keyboard_alone_is_enough(rebuilt):
    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab never reached {selector}")

    with opened(rebuilt / "paper.html", "#explore") as page:
        press = page.keyboard.press
        tab_to("#filters details:nth-of-type(2) summary")
        press("Enter")
        tab_to("[value=libsodium]")
        press("Space")
        press("Escape")
        settle(page)
        assert set(column(page, 2)) == {"libsodium"}

        tab_to("#chart")
        tips = []
        for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
            press(key)
            tips.append(page.inner_text("#tooltip"))
        assert tips[0] == tips[2] != tips[1]
        assert re.search(r"libsodium.*\[.+, .+\]", tips[0], re.DOTALL)

        tab_to("#rows th:nth-child(8) button")
        press("Enter")
        for _ in range(8):
            press("Shift+Tab")
        rows = pd.read_csv(io.BytesIO(downloaded(page, lambda: press("Enter"))))
        assert rows["time_ns"].is_monotonic_increasing
        assert len(rows) == (table(rebuilt, "summary")["backend"] == "libsodium").sum()
