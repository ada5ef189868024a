from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neuronkit.gradebook.lateness import lateness
from neuronkit.model.config import LateSettings
from neuronkit.model.dates import read_deadline, read_extension
from neuronkit.model.records import Submission
from neuronkit.model.validation import InvalidYamlError, YamlDocument

ZONE = ZoneInfo("America/New_York")


def policy(**changes):
    fields = {"due": "2025-03-03 23:59", "time_zone": "America/New_York", "percent_per_day": "10%"} | changes
    return YamlDocument("\n".join(f"{key}: {value}" for key, value in fields.items()), "config").validate(LateSettings)


def percent(submitted, extension=None, **changes):
    submission = Submission("ada", submitted_at=datetime.fromisoformat(submitted))
    return lateness(submission, policy(**changes), extension).percent


@pytest.mark.parametrize(
    ("submitted", "expected"),
    [
        ("2025-03-03 23:59:59.5", 0),
        ("2025-03-04 00:14:00", 0),
        ("2025-03-04 00:16:00", 10),
        ("2025-03-04 05:14:00+00:00", 0),
        ("2025-03-04 05:16:00+00:00", 10),
        ("2025-03-05 00:16:00", 20),
        ("2025-04-01 00:00:00", 25),
    ],
)
def test_grace_days_and_cap(submitted, expected):
    assert percent(submitted, grace_minutes=15, max_percent=25) == expected


def test_a_day_stays_a_day_when_the_clocks_go_back():
    assert percent("2025-11-03 04:30:00+00:00", due="2025-11-01 23:59") == 10


def test_an_extension_moves_the_deadline():
    until = read_deadline("2025-03-06", ZONE, None)
    assert [percent(f"2025-03-0{day} 12:00", until) for day in (6, 7)] == [0, 10]


@pytest.mark.parametrize(
    "text",
    [
        *("2025-03-14 23:59", "2025-03-14", "2025/3/14", "3/14/2025", "14/3/25", "14.03.2025 23.59", "14-Mar-25"),
        *("March 14th, 2025 11:59 PM", "Friday, 14 March 2025, 23:59 EDT", "2025-03-15T03:59:59Z"),
        *("2025-03-15 05:59:59 UTC+2", "11 days", "+264h"),
    ],
)
def test_dates_as_people_type_them(text):
    assert read_extension(text, policy().due, ZONE, None) == datetime(2025, 3, 14, 23, 59, 59, tzinfo=ZONE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("04/05/2025", "could be 5 April or 4 May"),
        ("March 14", "needs a day, a month and a year"),
        ("Friday", "needs a day"),
        ("45730", "not a date"),
        ("3", "not a date"),
        ("2025-02-30", "not a date"),
        ("2025-03-14 23:59 PST", "names the zone PST"),
        ("2025-03-01", "before the due date"),
    ],
)
def test_unclear_dates_are_refused_by_name(text, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        read_extension(text, policy().due, ZONE, None)
    assert text in str(caught.value)


def test_date_order_settles_a_doubt_but_leaves_iso_dates_alone():
    assert policy(due="04/05/2025", date_order="day-first").due.month == 5
    assert policy(due="04/05/2025", date_order="month-first").due.month == 4
    assert policy(due="2025-04-05", date_order="day-first").due.month == 4


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"time_zone": "America/New_Yrok"}, "line 2: time_zone: .*not a time zone. Did you mean"),
        ({"due": "soon"}, "line 1: due: `soon` is not a date"),
        ({"percent_per_day": "120"}, "line 3: percent_per_day"),
        ({"extensions": "{0052: 04/05/2025}"}, "extensions.0052: .*could be"),
    ],
)
def test_a_bad_policy_is_refused_with_its_place(changes, message):
    with pytest.raises(InvalidYamlError, match=message):
        policy(**changes)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.text() | st.lists(st.sampled_from([*"0123 /-:.+TZ", "2025", "99", "Mar", "UTC", "pm", " days"])).map("".join))
def test_any_text_is_a_later_deadline_or_a_refusal_that_quotes_it(text):
    due = datetime(2025, 3, 3, tzinfo=ZONE)
    try:
        deadline = read_extension(text, due, ZONE, None)
    except ValueError as error:
        assert f"`{text}`" in str(error)
    else:
        assert deadline >= due
