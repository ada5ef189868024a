"""From each LMS's download to its import file, through the real commands. The classes are synthetic."""

import ast
import io
import re
import subprocess
import sys
import zipfile

import nbformat
import pytest
from lms import importers
from lms.samples import FLAWED, PDF, ROOT, SOLUTION, STUB, notebook, receipt, write, zipped
from openpyxl import load_workbook

pytestmark = pytest.mark.slow


class Instructor:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments, fails=False):
        command = [sys.executable, "-m", "neuronkit", *map(str, arguments), "--results", str(self.folder / "results")]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    def roster(self, text, encoding="utf-8", name="Grades.csv"):
        (self.folder / name).write_bytes(text.encode(encoding))
        return self.folder / name

    def grade(self, files, *options):
        return self.run("grade", write(self.folder / "submissions.zip", files), "--jobs", 1, *options)

    def export(self, to, *options):
        self.said = self.run("export", "--to", to, "--out", self.folder / "upload", *options)
        return (self.folder / "upload").read_bytes()

    def feedback(self, to, *options):
        self.export(to, "--feedback", self.folder / "feedback.zip", *options)
        with zipfile.ZipFile(self.folder / "feedback.zip") as bundle:
            return {name: bundle.read(name) for name in bundle.namelist()}


@pytest.fixture
def instructor(tmp_path):
    return Instructor(tmp_path)


CANVAS = """Student;ID;SIS User ID;SIS Login ID;Section;Quiz (5500);HW 1: Single Neuron (5501);Current Score
;;;;;Manual Posting;;
    Points Possible;;;;;5,00;10,00;(read only)
Ortiz-Lund, Zoë;4417;0052;zortiz;Lab A;4,00;;80,00
王, 伟;4418;0053;wwang;Lab A;;;
=SUM(A1), Eve;4419;0054;eve;Lab A;;;
O'Neil, Seán;4420;0055;son;Lab B;;EX;
Absent, Abe;4421;0056;abe;Lab B;;;
Paper, Pat;4422;0057;pat;Lab B;;7,00;
Student, Test;4499;;f00;Lab A;;;
"""


def test_canvas(instructor):
    files = {
        "ortizlundzoë_LATE_4417_90312_my hw-1.ipynb": notebook(SOLUTION),
        "王伟_4418_90313_hw.zip": zipped({"hw/mine.py": FLAWED, "hw/single_neuron.py": STUB}),
        "suma1eve_4419_90314_a_b.py": SOLUTION,
        "oneilseán_4420_90315_hw.py": SOLUTION,
        "paperpat_4422_90316_hw.pdf": PDF,
        "droppeddan_4000_90317_hw.py": SOLUTION,
    }
    summary = instructor.grade(files, "--roster", instructor.roster(CANVAS, "utf-8-sig"))
    assert re.search(r"4422.*unreadable.*hw\.pdf", summary)
    upload = instructor.export("canvas")
    assert importers.canvas(upload, 5501) == {"4417": 10, "4418": 9.2, "4419": 10}
    assert '"Ortiz-Lund, Zoë",4417,0052,zortiz,Lab A,10' in upload.decode()
    assert '"\'=SUM(A1), Eve"' in upload.decode()
    assert all(student in instructor.said for student in ("4420", "4421", "4422", "4000"))
    zeros = importers.canvas(instructor.export("canvas", "--zero-missing"), 5501)
    assert {student for student, grade in zeros.items() if not grade} == {"4421"}

    feedback, names = instructor.feedback("canvas"), list(files)
    assert feedback.keys() <= files.keys()
    nbformat.validate(nbformat.reads(feedback[names[0]].decode(), 4))
    assert b"relu_gradients" in zipfile.ZipFile(io.BytesIO(feedback[names[1]])).read("feedback.html")
    assert ast.parse(feedback[names[2]]).body == []
    assert b"100" in feedback[names[2]]

    for target in ("Grades.csv", "results/grades.db"):
        before = (instructor.folder / target).read_bytes()
        refusal = instructor.run("export", "--to", "canvas", "--out", instructor.folder / target, fails=True)
        assert "Choose another name" in refusal
        assert (instructor.folder / target).read_bytes() == before


WORKSHEET = """Identifier,"Full name","Email address",Status,Grade,"Maximum grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 7731","Zoë Ortiz",Zo@example.edu,"Submitted for grading",,20.00,Yes,-,"Monday, 3 March 2025, 9:05 PM",Good
"Participant 7732","Alex Kim",ak1@example.edu,"Submitted for grading",,20.00,Yes,-,-,
"Participant 7733","Alex Kim",ak2@example.edu,"No submission",,20.00,Yes,-,-,
"Participant 7734","Lo Cked",lo@example.edu,"Submitted for grading",3.00,20.00,No,-,-,
"""
MOODLE = """First name,Last name,ID number,Email address,Assignment: HW 1 (Real),Course total (Real),\
Last downloaded from this course
Alex,Kim,7731,ak2@example.edu,-,-,1741000000
Alex,Kim,,ak1@example.edu,-,-,1741000000
Zoë,Ortiz,7732,Zo@example.edu,-,-,1741000000
"""
MOODLE_FILES = {
    "Zoë Ortiz_7731_assignsubmission_file/hw.py": SOLUTION,
    "Alex Kim_7732_assignsubmission_file_/hw.ipynb": notebook(FLAWED),
    "Lo Cked_7734_assignsubmission_file_hw.py": SOLUTION,
}


def test_moodle(instructor):
    instructor.grade(MOODLE_FILES, "--roster", instructor.roster(WORKSHEET, "utf-8-sig"))
    grades = importers.moodle_worksheet(instructor.export("moodle"), WORKSHEET)
    assert grades == {"Participant 7731": 20, "Participant 7732": 18.4}
    folders = ["Zoë Ortiz_7731", "Alex Kim_7732", "Lo Cked_7734"]
    assert list(instructor.feedback("moodle")) == [f"{each}_assignsubmission_file/feedback.html" for each in folders]

    assert b"Zo@example.edu,20\r" in instructor.export("moodle", "--roster", instructor.roster(MOODLE, name="all.csv"))
    upload = instructor.export("moodle", "--roster", instructor.folder / "all.csv", "--out-of", 50)
    grades = importers.moodle_gradebook(upload, "Email address", "Assignment: HW 1 (Real)", re.split("[,\n]", MOODLE))
    assert grades == {"Zo@example.edu": 50, "ak1@example.edu": 46}
    assert "`Email address`" in instructor.said
    assert instructor.export("moodle", "--roster", instructor.folder / "all.csv") == upload, "the maximum is remembered"


def test_moodle_graded_without_a_roster_is_not_exported_to_a_chance_id(instructor):
    instructor.grade(MOODLE_FILES)
    command = "export", "--to", "moodle", "--out", instructor.folder / "upload", "--roster", instructor.roster(MOODLE)
    assert "--out-of" in instructor.run(*command, fails=True), "the maximum is never guessed"
    upload = instructor.export("moodle", "--roster", instructor.roster(MOODLE), "--out-of", 20)
    grades = importers.moodle_gradebook(upload, "Email address", "Assignment: HW 1 (Real)", re.split("[,\n]", MOODLE))
    assert grades == {"Zo@example.edu": 20}


BLACKBOARD = """"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\t"Availability"\t\
"Total [Total Pts: up to 25 Score] |66100"\t"HW_1 [Total Pts: 25 Score] |66120"
"Ortiz"\t"Zoë"\t"z_ortiz"\t"0052"\t""\t"Yes"\t""\t"Needs Grading"
"O'Neil, Jr"\t"Seán"\t"007"\t""\t""\t"Yes"\t""\t"Needs Grading"
"Absent"\t"Abe"\t"abe"\t""\t""\t"Yes"\t""\t""
"""


def test_blackboard(instructor):
    files = {}
    for username, day, work in [("z_ortiz", 3, FLAWED), ("z_ortiz", 4, SOLUTION), ("007", 3, FLAWED)]:
        prefix = f"HW_1_{username}_attempt_2025-03-0{day}-21-05-09"
        files |= {f"{prefix}.txt": receipt("A B", username, [("hw.py", f"{prefix}_hw.py")]), f"{prefix}_hw.py": work}
    instructor.grade(files, "--roster", instructor.roster(BLACKBOARD, "utf-16", "gc.xls"))
    assert importers.blackboard(instructor.export("blackboard"), 66120) == {"z_ortiz": 25, "007": 23}

    instructor.run("settle", "HW_1_z_ortiz_attempt_2025-03-03-21-05-09_hw.py", "z_ortiz")
    instructor.grade(files)
    assert importers.blackboard(instructor.export("blackboard"), 66120) == {"z_ortiz": 23, "007": 23}


BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:5>,\
HW 1 Points Grade <Numeric MaxPoints:10 Weight:20>,End-of-Line Indicator
#00917,#zortiz,Ortiz,Zoë,,,#
#00918,#ak1,Kim,Alex,,,#
#00919,#ak2,Kim,Alex,,,#
#,#demo,Student,ZZDemo,,,#
"""


def test_brightspace(instructor):
    zoe, alex = "61204-88310 - Zoë Ortiz - Mar 3, 2025 1005 PM", "61205-88310 - Alex Kim - Mar 3, 2025 905 PM"
    files = {f"{zoe}/hw.py": SOLUTION, f"{zoe.replace('1005', '905')}/hw.py": FLAWED, f"{alex} - hw.py": FLAWED}
    summary = instructor.grade(files | {"index.html": ""}, "--roster", instructor.roster(BRIGHTSPACE))
    assert "neuronkit settle" in summary
    refusal = instructor.run("export", "--to", "brightspace", "--out", instructor.folder / "upload", fails=True)
    assert "Quiz Points Grade" in refusal
    assert "HW 1 Points Grade" in refusal
    options = ("--column", "hw 1", "--zero-missing")
    assert importers.brightspace(instructor.export("brightspace", *options), "HW 1") == {"00917": 10}

    instructor.run("settle", f"{alex} - hw.py", "00919")
    grades = importers.brightspace(instructor.export("brightspace", *options), "HW 1")
    assert grades == {"00917": 10, "00918": 0, "00919": 9.2}
    assert "61205" not in instructor.said
    assert instructor.feedback("brightspace", *options).keys() == {f"{zoe}/feedback.html", f"{alex}/feedback.html"}


def test_csv_and_xlsx(instructor):
    roster = instructor.roster("id,name\n0052,=1+1\n0053,Bo")
    instructor.grade({"0052.py": FLAWED}, "--roster", roster)
    assert instructor.export("csv") == (instructor.folder / "results/single-neuron/gradebook.csv").read_bytes()
    book = load_workbook(io.BytesIO(instructor.export("xlsx")))
    header, first, second = book["Grades"].values
    assert (first[:3], first[header.index("total")]) == (("0052", "=1+1", "graded"), 92)
    assert (second[2], second[header.index("total")]) == ("missing", None)
    assert book["Grades"]["B2"].data_type == "s"
    titles, outcomes, _ = book["Checks"].values
    assert {title.split(":")[0] for title, passed in zip(titles, outcomes, strict=True) if passed == 0} == {
        "relu_gradients"
    }
    assert ("mean", 92) in [row[:2] for row in book["Summary"].values]
    assert "own gradebook export" in instructor.run(
        "export", "--to", "canvas", "--out", roster.parent / "x", fails=True
    )
