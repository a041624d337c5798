"""An upload's preview shows each column's role, and changes it."""

import re

from playwright.sync_api import expect

from tests.browser.actions import figures
from tools.browser import choose, drawn_lines, upload


def roles_are(page, *roles):
    for number, role in enumerate(roles, 1):
        expect(page.get_by_role("combobox", name=f"Role of column {number}")).to_have_value(role)


def test_the_roles_of_a_series(visit, server, inputs):
    page = visit(server, "forecasting")
    upload(page, "", inputs / "faults" / "store-item-sales.csv")
    roles_are(page, "Time", "Series", "Series", "Value")
    expect(page.get_by_text("The rows hold 6 series.")).to_be_visible()
    choose(page, "Role of column 3", "Ignored")
    expect(page.get_by_text("Many times have several rows")).to_be_visible()
    page.get_by_role("radio", name="Sum").click()
    for _ in range(2):
        expect(page.get_by_text("Each time has the sum of its rows.")).to_be_visible()
        expect(drawn_lines(page).first).to_be_visible()
        page.reload()
    page.get_by_role("button", name="Read it automatically").click()
    roles_are(page, "Time", "Series", "Series", "Value")


def test_a_row_of_a_wide_table_can_be_chosen(visit, server):
    rows = [
        ["Country", *range(1990, 2020)],
        *([f"Land {c}", *(n * n % 17 + ord(c) for n in range(30))] for c in "abcdefghijkl"),
    ]
    page = visit(server, "forecasting")
    upload(page, "wide.csv", "\n".join(",".join(map(str, row)) for row in rows).encode())
    expect(page.get_by_text("The first value is 97 ")).to_be_visible()
    choose(page, "5 more columns", "Land l")
    expect(page.get_by_text("The first value is 108 ")).to_be_visible()


def test_two_parallel_files_and_swapping_them(visit, server, inputs):
    page = visit(server, "translation")
    page.get_by_role("button", name="Use your own").click()
    files = [inputs / "faults" / f"parallel.{language}" for language in ("en", "de")]
    page.locator("[class*=st-key-file-] input").set_input_files(files)
    roles_are(page, "Source", "Target")
    choose(page, "Role of column 1", "Target")
    roles_are(page, "Target", "Source")
    expect(page.get_by_role("textbox", name="A sentence to translate")).to_have_value(
        re.compile("^d(er|ie|as) |^auf ")
    )


def test_a_role_that_the_training_refuses_can_be_changed_back(visit, server):
    page = visit(server, "translation")
    upload(
        page,
        "a.csv",
        ("en,fr,kind\n" + "".join(f"Go {n}.,Va {n}.,{'ab'[n % 2]}\n" for n in range(40))).encode(),
    )
    roles_are(page, "Source", "Target", "Ignored")
    choose(page, "Role of column 3", "Source")
    expect(page.get_by_text("different source sentences")).to_be_visible()
    choose(page, "Role of column 1", "Source")
    expect(page.get_by_text("36 training pairs")).to_be_visible()


def test_a_books_licence_is_left_out_with_a_note(visit, server, inputs):
    page = visit(server, "zipf")
    upload(page, "", inputs / "faults" / "gutenberg-licence.txt")
    expect(page.get_by_text("header and licence are left out")).to_be_visible()
    expect(figures(page).first).to_have_text("124")
    page.get_by_role("button", name="How the file is read").click()
    page.get_by_text("Keep the whole file").click()
    expect(figures(page).first).not_to_have_text("124")
