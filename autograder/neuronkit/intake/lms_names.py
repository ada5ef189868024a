"""The downloads of Canvas, Moodle, Blackboard and Brightspace, which say in each top-level name whose work it is."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from neuronkit.files import decode
from neuronkit.intake.entries import Entry
from neuronkit.intake.handin import Handin
from neuronkit.intake.identity import Claim
from neuronkit.intake.naming import shared_start
from neuronkit.intake.table import tidy
from neuronkit.intake.times import read_time
from neuronkit.intake.tops import unit_of

IsKnown = Callable[[str], bool]  # whether the roster has this username

_CANVAS = re.compile(
    r"(?:(?P<late_anon>LATE_)?anon_(?P<anon>[A-Za-z0-9]{5})"
    r"|(?P<name>[^\s.A-Z-]*?)(?P<late>_LATE|_late)?_(?P<user>[1-9]\d*))"
    r"_(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
_CANVAS_COUNTER = re.compile(r"-(?:\d|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.py$)")
_MOODLE = re.compile(
    r"(?P<folder>(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+)(?:_(?P<file>.*))?", re.DOTALL
)
_BLACKBOARD = re.compile(r"(?P<who>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
_RECEIPT_NAME = re.compile(r"[^:\n]+:\s*(?P<name>.*)\((?P<username>[^()\n]+)\)")
_RECEIPT_FILE = re.compile(r"^\t[^:\n]+: (.+?)\r?\n\t[^:\n]+: (.+?)\r?$", re.MULTILINE)
_BRIGHTSPACE = re.compile(
    r"(?P<folder>(?P<user>\d+)-\d+ - (?P<names>.+?) - "
    r"(?P<time>(?:(?! - ).)*\b20\d\d\b(?:(?! - ).)*))(?: - (?P<file>.+))?"
)


def by_lms_name(entries: list[Entry], is_known: IsKnown) -> dict[Entry, Handin]:
    """The entries whose top-level name follows some LMS's pattern."""
    found = _blackboard(entries, is_known)
    for entry in entries:
        if entry not in found and (handin := _moodle(entry) or _brightspace(entry)):
            found[entry] = handin
    return found or _canvas(entries)


def _handin(entry: Entry, flat_name: str | None, claim: Claim, system: str, back: str = "") -> Handin:
    filename = flat_name if flat_name and len(entry.parts) == 1 else entry.parts[-1]
    return Handin(entry, entry.path, filename, (claim,), lms={"system": system} | ({"return": back} if back else {}))


def _canvas(entries: list[Entry]) -> dict[Entry, Handin]:
    found = {entry: name for entry in entries if not entry.clutter and (name := _CANVAS.fullmatch(entry.parts[0]))}
    names = {name[0].removesuffix(".zip"): name for name in found.values()}.values()
    others = {entry.parts[0] for entry in entries if entry not in found and unit_of(entry) and not entry.clutter}
    # Names such as `hw_2025_1_ada.py` fit the pattern too. In a real download most names fit, an upload's number
    # comes once, and a user's number goes with one name.
    uploads = Counter((name["user"], name["attachment"]) for name in names)
    aliases = Counter(user for user, _ in {(name["user"], name["name"]) for name in names})
    sound = [
        name
        for name in names
        if name["anon"] or uploads[name["user"], name["attachment"]] == aliases[name["user"]] == 1
    ]
    if 2 * len(sound) < len(names) + len(others):
        return {}
    return {entry: _canvas_handin(entry, name) for entry, name in found.items()}


def _canvas_handin(entry: Entry, name: re.Match[str]) -> Handin:
    if name["anon"]:
        claim = Claim(f"anon_{name['anon']}", keys=(("anonymous", name["anon"]),))
    else:
        claim = Claim(name["user"], name["name"], (("canvas", name["user"]),))
    filename = _CANVAS_COUNTER.sub("", name["file"] or name["typed"])  # `import helpers` must find helpers-1.py
    handin = _handin(entry, filename, claim, "canvas", name[0] if name["attachment"] else "")
    lms = handin.lms | ({"attachment": name["attachment"]} if name["attachment"] else {})
    return replace(handin, lms=lms, marked_late=bool(name["late"] or name["late_anon"]))


def _moodle(entry: Entry) -> Handin | None:
    if "_assignsubmission_" not in entry.parts[0] or not (name := _MOODLE.fullmatch(entry.parts[0])):
        return None
    if not name["number"]:  # the default group, which has no number
        return _handin(entry, name["file"], Claim.typed(name["name"]), "moodle")
    claim = Claim(name["number"], name["name"], (("participant", name["number"]),))
    return _handin(entry, name["file"], claim, "moodle", name["folder"])


def _brightspace(entry: Entry) -> Handin | None:
    if not (name := _BRIGHTSPACE.fullmatch(entry.parts[0])):
        return None
    uploader = tidy(name["names"].rpartition(" - ")[2])  # a group's name comes before it
    claim = Claim(name["user"], uploader, (("brightspace", name["user"]),))
    clock = re.sub(r"(?<=\s)(\d{1,2})[_.]?(\d\d)(?=(?: ?[AP]\.?M\.?)?$)", r"\1:\2", tidy(name["time"]), flags=re.I)
    handin = _handin(entry, name["file"], claim, "brightspace", name["folder"])
    return replace(handin, submitted_at=read_time(clock), is_attempt=True)


def _blackboard(entries: list[Entry], is_known: IsKnown) -> dict[Entry, Handin]:
    found = {entry: name for entry in entries if not entry.clutter and (name := _BLACKBOARD.fullmatch(entry.parts[0]))}
    receipts = {entry: decode(entry.content()) for entry, name in found.items() if not name["file"]}
    if not receipts:  # then only the English word tells these names from a student's own way of dating a file
        found = {entry: name for entry, name in found.items() if "_attempt_" in name[0]}
    claims = _blackboard_claims(found, receipts, is_known)
    originals = {stored: original for text in receipts.values() for original, stored in _RECEIPT_FILE.findall(text)}
    handins = {}
    for entry, name in found.items():
        listed = replace(entry, clutter="Blackboard's record of an attempt") if entry in receipts else entry
        filename = originals.get(name[0], name["file"] or "receipt")
        handin = _handin(listed, filename, claims[name["who"]], "blackboard")
        time = read_time("{}-{}-{} {}:{}:{}".format(*name["time"].split("-")))
        handins[entry] = replace(handin, submitted_at=time, is_attempt=True)
    return handins


def _blackboard_claims(
    found: dict[Entry, re.Match[str]], receipts: dict[Entry, str], is_known: IsKnown
) -> dict[str, Claim]:
    """Both halves of `<assignment>_<username>` may hold underscores. A receipt, or the roster, says where one ends."""
    people = {}
    for entry, text in receipts.items():
        who = found[entry]["who"]
        if (line := _RECEIPT_NAME.match(text[:500])) and who.endswith("_" + line["username"]):
            people[who] = (line["username"], tidy(line["name"]))
    everyone = sorted({name["who"] for name in found.values()})
    titles = {who.removesuffix(username) for who, (username, _) in people.items()}
    shared = shared_start(everyone, "_")
    for who in (who for who in everyone if who not in people):
        endings = [who[gap.end() :] for gap in re.finditer("_(?=.)", who)]
        sure = [who.removeprefix(title) for title in sorted(titles) if who.startswith(title)]
        likely = [*sure, *filter(is_known, endings), who.removeprefix(shared) if shared else endings[-1]]
        people[who] = (likely[0] or who, "")
    return {who: Claim(username, name, (("username", username),)) for who, (username, name) in people.items()}
