"""A TA's whole job, in each real browser."""

import csv
import io
import zipfile

import pytest
from gradebook.school import work
from review.browsing import Tab, started
from selenium.webdriver import Keys

pytestmark = pytest.mark.slow
SECTIONS = ["Class", "Needs attention", "Groups", "Written", "Students", "Identical", "Repair", "History", "Export"]


def canvas_grades(content):
    rows = list(csv.reader(content.decode("utf-8-sig").splitlines()))
    return {row[1]: float(row[-1]) for row in rows[1:] if row[1]}


def tab_to(tab, text):
    for _ in range(120):
        tab.type(Keys.TAB)
        if tab.evaluate("document.activeElement.innerText").startswith(text):
            return
    pytest.fail(f"The keyboard cannot reach {text!r}.")


def test_the_whole_job_from_the_class_view_to_the_exported_file(school, kim):
    assert "token" not in kim.driver.current_url
    summed = school.students()["12"]["exercises"]["gradients"]["score"]
    dee = sum(mark["score"] for mark in school.students()["14"]["exercises"].values())

    kim.go("Groups", "summed")
    kim.fill("Comment", "Divide by N.")
    kim.fill("Add points", "2")
    kim.field("Leave out Cy Diaz").click()
    kim.click("Save and go on")

    kim.go("Needs attention")
    kim.click("Read", "#ambiguous")
    assert "def gradients" in kim.text(".sticky")
    kim.click("Count gillfay_16_106_one.py")
    kim.go("Needs attention")
    kim.fill("Whose work it is", "Gus Holt")
    kim.click("Assign")
    kim.click("Grade again", "#timeout")
    kim.click("Accept", "#timeout")
    kim.click("Accept", "#undiagnosed")
    kim.fill("Late penalty", "5")
    kim.click("Take off")
    kim.click("Leave blank")
    kim.click("Mark by hand")
    assert "foxeli_15_105_hw.ipynb, from" in kim.text("#by-hand")
    for box in kim.all("#by-hand .points"):
        box.send_keys("0")
    kim.fill("sigmoid / 12", "12")
    kim.fill("Reason", "Read what was left of it.", "#by-hand")
    kim.click("Save all")

    kim.go("Written")
    assert "From Ada Byron, Bo Chen" in kim.text()
    kim.click("Give 2")
    assert "<script>" in kim.text(".answer")
    kim.click("Give 0")
    kim.go("Needs attention")
    assert kim.text("#to-do") == "0"

    kim.click("Export the grades")
    assert "Hana O’Neil" in kim.text()
    expected = {"11": 87, "12": 74 + summed, "13": 65 + summed, "14": dee, "15": 12, "16": 85, "17": 85}
    assert canvas_grades(kim.download("Download grades")) == expected
    feedback = zipfile.ZipFile(io.BytesIO(kim.download("Download feedback")))
    assert b"Divide by N." in feedback.read("chenbo_12_102_hw.py")
    assert {id_: row["total"] for id_, row in school.students().items()} == expected | {"18": None}
    assert ("Divide by N." in school.page("12"), "Divide by N." in school.page("13")) == (True, False)


def test_the_whole_job_with_the_keyboard_alone(school, open_tab, address):
    tab, summed = open_tab(address), school.students()["12"]["exercises"]["gradients"]["score"]
    tab.press("G")
    tab_to(tab, tab.find("summed").text)
    tab.press(Keys.ENTER)
    tab.type("cDivide by N.", Keys.TAB, "1,5")
    tab.press(Keys.CONTROL, Keys.ENTER)

    tab.press("W")
    tab.type("cName the slope.", Keys.ESCAPE)
    tab.press("1")
    tab.type("q")
    assert tab.value("Comment") == "Name the slope."
    tab.press("2")

    for action in ("Count gillfay_16_107", "Leave it", "Leave ungraded", "No penalty", "Leave blank for all"):
        tab.press("A")
        tab_to(tab, action)
        tab.press(Keys.ENTER)
    while tab.all("#timeout, #undiagnosed, #identical"):
        tab_to(tab, "Accept")
        tab.press(Keys.ENTER)
    assert tab.text("#to-do") == "0"

    tab.press("E")
    grades = canvas_grades(tab.download("Download grades"))
    assert (grades["11"], grades["13"], grades["16"]) == (86, 73.5 + summed, 71.5 + summed)
    assert "15" not in grades


def test_a_name_signs_edits_however_the_box_is_left(school, kim):
    kim.go("Needs attention")
    kim.field("You").click()
    kim.type("Zoë; 100%41")
    kim.click("Leave ungraded")
    assert [edit.who for edit in school.book().edit_log.edit_state().history] == ["Zoë; 100%41"]


def test_an_uploaded_gradebook_serves_one_download(school, kim):
    roster = (school.root / "roster.csv").read_text("utf-8")
    newer = school.write("newer.csv", roster.replace("single-neuron (501)", "HW (777)"))
    kim.go("Export")
    with kim.loading():
        kim.field("Gradebook export").send_keys(str(newer))
    assert b"HW (777)" in kim.download("Download grades")
    kim.go("Export")
    assert "single-neuron (501)" in kim.text()


@pytest.mark.parametrize("width", [375, 1366])
def test_every_page_fits_the_screen_and_runs_none_of_a_students_text(kim, width):
    kim.resize(width)
    assert max(rate.size["height"] for rate in kim.all("summary.rate > :last-child")) < 30
    deeper = [("Groups", "summed"), ("Written", "<script>"), ("Students", "Eli Fox"), ("Repair", "Void gradients")]
    for route in [*zip(SECTIONS), *deeper, ("Students", "Cy Diaz"), ("Students", "Cy Diaz", "Their page")]:
        kim.go(*route)
        assert kim.evaluate("document.documentElement.scrollWidth") <= width, route
        assert not kim.all("img[onerror]")
        assert kim.driver.title != "owned"
    kim.back()


@pytest.mark.parametrize("kind", ["chromium", "firefox"])
def test_the_site_follows_dark_mode(kind, address, tmp_path):
    with started(kind, tmp_path, dark=True) as driver:
        card = Tab(driver, address).all(".card")[0]
        paper, ink = (card.value_of_css_property(name).partition("(")[2] for name in ("background-color", "color"))
    assert int(paper.split(",")[0]) < 60 < 200 < int(ink.split(",")[0])


def test_doubts_about_other_files_and_about_repairs_are_settled_with_a_button(school, kim):
    school.write("more/holtgus_17_120_draft.py", work())
    school.write("more/holtgus_17_121_final.ipynb", '{"cells": [')
    school.run("grade", "more", school.write("hw1.py", work()))
    for item in school.book().maxima:
        school.run("override", "15", item, "1", "--reason", "On paper")
    school.run("void", "q4_z", "--reason", "Misprinted")
    kim.go("Needs attention")
    assert "holtgus_17_121_final.ipynb" in kim.text("#files") and "Hana O’Neil" in kim.text("#author")
    kim.click("Keep the mark", "#files")
    kim.click("Keep the mark", "#repair")
    kim.click("Leave it", "#unmatched li:last-child")
    assert not kim.all("#files, #repair, #author")
    assert school.students()["15"]["total"] == 9
