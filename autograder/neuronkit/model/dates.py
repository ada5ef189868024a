"""Deadlines as people type them. Whatever could mean two moments is refused, with the reason."""

import re
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo

DateOrder = Literal["day-first", "month-first"]
_EXAMPLE = "Write it like 2025-03-14 23:59"
_SPAN = re.compile(r"\+?\s*(\d{1,4}(?:[.,]\d{1,2})?)\s*(w|weeks?|d|days?|h|hrs?|hours?)", re.IGNORECASE)
_HOURS_IN = {"w": 168, "d": 24, "h": 1}


def read_moment(text: str, zone: ZoneInfo, order: DateOrder | None) -> datetime:
    """The time as it is written, which has no zone unless the text gives one. Raises ValueError."""
    moment = _parse(text, zone, day_first=order == "day-first")
    if order is None and (other := _parse(text, zone, day_first=True)) != moment:
        raise ValueError(
            f"`{text}` could be {moment.day} {moment:%B} or {other.day} {other:%B}. "
            f"{_EXAMPLE}, or set `date_order` to day-first or month-first"
        )
    return moment


def in_zone(moment: datetime, zone: tzinfo) -> datetime:
    """The moment as that zone's clocks show it. One with no zone is taken to be in it already."""
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def as_deadline(moment: datetime, zone: tzinfo) -> datetime:
    """A deadline of 23:59 lasts to the end of that day."""
    moment = in_zone(moment, zone)
    return moment.replace(second=59) if moment.time() == time(23, 59) else moment


def read_deadline(text: str, zone: ZoneInfo, order: DateOrder | None) -> datetime:
    """A date alone lasts to the end of that day. Raises ValueError."""
    return as_deadline(read_moment(text, zone, order), zone)


def read_span(text: str) -> timedelta | None:
    """The length of a span such as "3 days", or None if the text is no span."""
    span = _SPAN.fullmatch(text.strip())
    return timedelta(hours=float(span[1].replace(",", ".")) * _HOURS_IN[span[2][0].lower()]) if span else None


def read_extension(text: str, due: datetime, zone: ZoneInfo, order: DateOrder | None) -> datetime:
    """A new deadline, or a span to add to the old one. Raises ValueError."""
    if (span := read_span(text)) is not None:
        return due + span
    deadline = read_deadline(text, zone, order)
    if deadline < due:
        raise ValueError(f"`{text}` is before the due date, {spell(due)}, so it is no extension")
    return deadline


def spell(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y, %H:%M %Z}".strip()


def _parse(text: str, zone: ZoneInfo, *, day_first: bool) -> datetime:
    from dateutil.parser import parse

    # dateutil reads "UTC+2" with the POSIX sign, which is the opposite of what people mean.
    tidy = re.sub(r"(?:UTC|GMT)\s*(?=[+-]\d)", "", " ".join(text.split()), flags=re.IGNORECASE)
    tidy = re.sub(r"(?<=\d{4} )(\d\d?)\.(\d\d)\b(?!\.)", r"\1:\2", tidy)  # 23.59 is a time, not a fraction
    day_first = day_first and not re.match(r"\W*(?:[A-Za-z]+,? )?\d{4}", tidy)  # nobody writes year, day, month
    try:
        if len(tidy) > 100 or re.fullmatch(r"\d{1,7}([.,]\d+)?", tidy):
            raise ValueError
        # Parsing against two different defaults shows which parts the text left out.
        early, late = (
            parse(tidy, default=default, dayfirst=day_first, tzinfos=lambda name, offset: _zone(name, offset, zone))
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2, 1))
        )
        early.utcoffset()
    except _ForeignZoneError as error:
        raise ValueError(f"`{text}` names the zone {error}, but `time_zone` is {zone}. {_EXAMPLE} -0500") from None
    except ValueError, ArithmeticError:
        raise ValueError(f"`{text}` is not a date. {_EXAMPLE}") from None
    if early.date() != late.date() or not 1990 < early.year < 2200:
        raise ValueError(f"`{text}` needs a day, a month and a year. {_EXAMPLE}")
    return early if early.hour == late.hour else early.replace(hour=23, minute=59)


class _ForeignZoneError(Exception):
    pass


def _zone(name: str | None, offset: int | None, local: ZoneInfo) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset)) if offset else UTC
    seasons = {datetime(datetime.now(UTC).year, month, 1, tzinfo=local).tzname() for month in (1, 7)}
    if name is not None and name not in seasons:
        raise _ForeignZoneError(name)
    return None
