"""A whole term through Canvas's API and through files, with the real commands. The class is synthetic."""

import csv

import pytest
from gradebook.school import School
from judging import copy_course
from lms import importers
from lms.samples import FLAWED, ROOT, SOLUTION, zipped

pytestmark = pytest.mark.slow
BEYOND = (ROOT / "solutions/beyond-one-neuron/solution.py").read_text("utf-8")
NO_XOR = BEYOND + "\n\ndef xor_network():\n    return None\n"
PEOPLE = {
    1: ("Byron, Ada", "ada", "Lab A", "Red"),
    2: ("Li, Bo", "bo", "Lab A", "Red"),
    3: ("Ng, Cy", "cy", "Lab B", "Blue"),
    4: ("Roy, Dee", "dee", "Lab B", "Blue"),
    5: ("Fox, Eli", "eli", "Lab B", ""),
}
LATE = "    late:\n      due: 2025-{} 23:59\n      time_zone: UTC\n      percent_per_day: 10\n"
WEEK_2 = ("--assignment", "beyond-one-neuron")
FIRST = {
    1: ("03-02", SOLUTION),
    2: ("03-04", FLAWED),
    3: ("03-05", SOLUTION),
    4: ("03-05", FLAWED),
    5: ("03-02", FLAWED),
}
AGAIN = {1: ("03-05", FLAWED), 4: ("03-06", SOLUTION + "# again\n"), 5: ("03-05", SOLUTION)}
SECOND = {1: ("04-01", BEYOND), 4: ("04-03", NO_XOR)}
# Lab B is due on 5 March. Ada's late resubmission is worse, Dee's loses by its penalty, and Eli withdraws.
TERM = [
    ["student_id", "name", "section", "single-neuron", "beyond-one-neuron"],
    ["1", "Byron, Ada", "Lab A", "100", "100"],
    ["2", "Li, Bo", "Lab A", "82", "100"],
    ["3", "Ng, Cy", "Lab B", "100", "80"],
    ["4", "Roy, Dee", "Lab B", "92", "80"],
]


def course(folder, sections=""):
    school = School(copy_course(folder))
    school.configure("  single-neuron:\n", "  single-neuron:\n    attempt: best\n" + LATE.format("03-03") + sections)
    school.configure("  beyond-one-neuron:\n", "  beyond-one-neuron:\n    group_work: true\n" + LATE.format("04-02"))
    return school


def term(school):
    school.run("export", "--all", "--to", "csv", "--out", "term.csv")
    return list(csv.reader((school.root / "term.csv").read_text("utf-8").splitlines()))


def through_the_api(school, site):
    for user, (name, login, section, group) in PEOPLE.items():
        site.enrol(user, name, login, section)
        site.groups.setdefault(group, []).append(user)
    first = site.assign(51, "HW 1", "2025-03-03T23:59:59Z")
    second = site.assign(52, "HW 2", "2025-04-02T23:59:59Z", group_category_id=7)
    for user in (3, 4, 5):
        site.submission(51, user).due = "2025-03-05T23:59:59Z"
    for number, uploads, command in ((51, FIRST, [first]), (51, AGAIN, []), (52, SECOND, [second, *WEEK_2])):
        for user, (day, content) in uploads.items():
            site.hand_in(number, user, f"2025-{day}T12:00:00Z", {"hw.py": content})
        if number == 52:
            del site.users[5]
        said = school.run("pull", "canvas", *command)
    assert "leave the figures and exports: 5." in said
    for arguments in ((), WEEK_2):
        school.run("push", "canvas", "--yes", *arguments)


def through_files(school):
    def roster(users):
        rows = "".join('"{0}",{4},{1},{2},{3},,\n'.format(*PEOPLE[user], user) for user in users)
        head = "Student,ID,SIS Login ID,Section,Group,HW 1 (51),HW 2 (52)\n    Points Possible,,,,,100,100\n"
        return school.write("Grades.csv", head + rows)

    def grade(number, uploads, *options):
        names = {user: PEOPLE[user][3 if WEEK_2[0] in options else 0].lower().replace(", ", "") for user in uploads}
        due = {"Lab A": "04-02", "Lab B": "04-02"} if WEEK_2[0] in options else {"Lab A": "03-03", "Lab B": "03-05"}
        files = {
            f"{names[user]}{'_LATE' * (day > due[PEOPLE[user][2]])}_{user}_{number}{user}_hw.py": content
            for user, (day, content) in uploads.items()
        }
        times = "".join(f"{PEOPLE[user][1]},2025-{day} 12:00\n" for user, (day, _) in uploads.items())
        school.write("times.csv", "Login,Submitted at\n" + times)
        school.run("grade", school.write(f"{number}.zip", zipped(files)), "--times", "times.csv", *options)

    grade(90, {user: FIRST[user] for user in (1, 2)}, "--roster", roster([1, 2]))
    assert "--add-section" in school.run("grade", "--roster", roster([3, 4, 5]), fails=True)
    grade(91, {user: FIRST[user] for user in (3, 4, 5)}, "--roster", "Grades.csv", "--add-section")
    grade(92, AGAIN)
    assert school.students()["5"]["total"] == 100
    school.run("grade", "--roster", roster([3, 4]))
    grade(93, SECOND, *WEEK_2)
    export = "export", "--to", "canvas", "--out", "upload.csv", "--no-canvas-late-policy"
    for arguments in (("--column", "HW 1"), ("--column", "HW 2", *WEEK_2)):
        school.run(*export, *arguments)
    school.run(*export, "--all", "--roster", roster([1, 2, 3, 4, 5]))
    header, _, *rows = csv.reader((school.root / "upload.csv").read_text("utf-8").splitlines())
    assert header[-2:] == ["HW 1 (51)", "HW 2 (52)"]
    return [{int(row[1]): float(row[column]) for row in rows} for column in (-2, -1)]


def test_no_zero_is_written_from_another_assignments_roster(tmp_path):
    school = School(copy_course(tmp_path))
    head = "Student,ID,Section,HW 1 (51),HW 2 (52)\n    Points Possible,,,100,100\n"
    rows = '"Byron, Ada",1,A,,\n"Li, Bo",2,A,,{}\n"Ng, Cy",3,A,,\n'
    first, second = (zipped({"byronada_1_901_hw.py": work}) for work in (SOLUTION, BEYOND))
    school.run("grade", school.write("hw1.zip", first), "--roster", school.write("old.csv", head + rows.format("")))
    assert "named after one student" in school.run("grade", school.write("2.zip", second), *WEEK_2, fails=True)
    school.run("grade", school.write("hw2.zip", second), *WEEK_2)
    school.run("decide", "missing", "zero", "3", *WEEK_2)

    def uploaded(*options):
        school.run(
            "export", "--to", "canvas", "--out", "up.csv", "--column", "HW 2", "--zero-missing", *WEEK_2, *options
        )
        return importers.canvas((school.root / "up.csv").read_bytes(), 52)

    assert uploaded() == {"1": 100}
    assert uploaded("--roster", school.write("new.csv", head + rows.format("EX"))) == {"1": 100, "3": 0}


def test_both_ways_give_the_same_totals(tmp_path, canvas_site):
    by_api = course(tmp_path / "api")
    by_files = course(tmp_path / "files", sections="      sections: {Lab B: 2025-03-05}\n")
    through_the_api(by_api, canvas_site)
    uploaded = through_files(by_files)
    assert term(by_api) == term(by_files) == TERM
    expected = [{int(row[0]): float(row[column]) for row in TERM[1:]} for column in (3, 4)]
    assert [canvas_site.scores(51), canvas_site.scores(52)] == uploaded == expected
    for school in (by_api, by_files):
        assert "5" not in school.students()
        assert school.run("history", "eli").count("Attempt:") == 2
        assert "given 2 times" in school.run("grade", "--assignment", "single-neuron", *WEEK_2, fails=True)


def moodle_files(first, content):
    """A download and its worksheet, whose participant numbers start at `first`."""
    people = list(enumerate(["Ada Byron", "Bo Li"], start=first))
    rows = "".join(f"Participant {n},{name},{name[0]}@example.edu,,100,-\n" for n, name in people)
    header = "Identifier,Full name,Email address,Grade,Maximum grade,Last modified (grade)\n"
    return zipped({f"{name}_{n}_assignsubmission_file/hw.py": content for n, name in people}), header + rows


def test_one_moodle_assignments_files_are_refused_for_another(tmp_path):
    school = School(copy_course(tmp_path))
    for name, first, content in [("one", 11, SOLUTION), ("two", 21, BEYOND), ("anew", 31, FLAWED)]:
        for suffix, data in zip((".zip", ".csv"), moodle_files(first, content), strict=True):
            school.write(name + suffix, data)
    school.run("grade", "one.zip", "--roster", "one.csv")
    before = school.students()
    for wrong in (["two.zip"], ["two.zip", "--roster", "two.csv"], ["--roster", "two.csv"]):
        assert "participant numbers differ" in school.run("grade", *wrong, fails=True)
    school.run("grade", "two.zip", "--roster", "two.csv", *WEEK_2)
    export = ["export", "--to", "moodle", "--roster", "two.csv", "--out", "out.csv"]
    assert "--assignment beyond-one-neuron" in school.run(*export, fails=True)
    school.run(*export, *WEEK_2)
    assert school.students() == before
    school.run("grade", "anew.zip", "--roster", "anew.csv", "--amend")
    assert [school.students()[each]["total"] for each in ("31", "32")] == [92, 92]
