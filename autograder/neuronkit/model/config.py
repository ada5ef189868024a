"""What `grading_config.yml` may hold."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from neuronkit.model.dates import DateOrder, read_deadline, read_extension, read_span
from neuronkit.model.validation import Strict, suggestion

CONFIG_NAME = "grading_config.yml"
Points = Annotated[float, Field(ge=0, le=10_000)]
NAME_PATTERN = r"^[a-z][a-z0-9-]*$"
AssignmentName = Annotated[str, Field(pattern=NAME_PATTERN)]


class LimitSettings(Strict):
    cpu_seconds: float = Field(5, ge=0.1, le=600)
    memory_mb: int = Field(384, ge=64, le=65_536)
    file_mb: int = Field(16, ge=1, le=1024)


class FeedbackSettings(Strict):
    show: Literal["everything", "score"] = "everything"
    hints: bool = True
    examples: bool = True
    fixes: bool = False
    gradescope: Literal["visible", "after_due_date", "after_published", "hidden"] = "after_published"


def _time_zone(name: object) -> ZoneInfo:
    try:
        return ZoneInfo(str(name))
    except KeyError, ValueError, OSError:
        from zoneinfo import available_timezones

        known = {zone.lower(): zone for zone in available_timezones()}
        if zone := known.get(str(name).lower().replace(" ", "_")):
            return ZoneInfo(zone)
        hint = suggestion(str(name), known)
        raise ValueError(f"`{name}` is not a time zone.{hint} Use a name such as America/New_York") from None


def _calendar(info: ValidationInfo) -> tuple[ZoneInfo, DateOrder | None]:
    # A missing or wrong zone has its own message; UTC only lets the date be checked as well.
    return info.data.get("time_zone", ZoneInfo("UTC")), info.data.get("date_order")


def _deadline(text: object, info: ValidationInfo) -> datetime:
    return read_deadline(str(text), *_calendar(info))


def _extension(text: object, info: ValidationInfo) -> datetime | timedelta:
    dues = [info.data.get("due"), *info.data.get("sections", {}).values()]
    earliest = min(filter(None, dues), default=datetime.min.replace(tzinfo=UTC))
    return read_span(str(text)) or read_extension(str(text), earliest, *_calendar(info))


DueDate = Annotated[datetime, BeforeValidator(_deadline)]
Extension = Annotated[
    datetime | timedelta, BeforeValidator(_extension)
]  # a span counts from the student's own due date
Percent = Annotated[float, BeforeValidator(lambda text: str(text).removesuffix("%").strip()), Field(ge=0, le=100)]


class LateSettings(Strict):
    # Dates are read with the fields above them, so the order matters.
    time_zone: Annotated[ZoneInfo, BeforeValidator(_time_zone)]
    date_order: DateOrder | None = None
    due: DueDate
    sections: dict[str, DueDate] = Field(default_factory=dict)
    grace_minutes: float = Field(0, ge=0, le=100_000)
    percent_per_day: Percent
    max_percent: Percent = 100
    extensions: dict[str, Extension] = Field(default_factory=dict)
    extensions_file: str = ""


def _keep_hidden_material_out(names: tuple[str, ...]) -> tuple[str, ...]:
    if "neuronkit" in names:
        raise ValueError("neuronkit holds the solutions, so students may never import it")
    return names


Imports = Annotated[
    tuple[Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")], ...], AfterValidator(_keep_hidden_material_out)
]


class AssignmentSettings(Strict):
    points: dict[str, Points]
    written_points: dict[str, Points] = Field(default_factory=dict)
    allowed_imports: Imports | None = None  # in place of the course's
    slip_credit: float = Field(0.7, ge=0, le=1)
    personal_numbers: bool = False
    group_work: bool = False
    attempt: Literal["latest", "best"] = "latest"
    late: LateSettings | None = None


class Config(Strict):
    format: int = Field(1, ge=1, le=1)
    seed: int = Field(ge=0)
    default_assignment: str
    allowed_imports: Imports = ("numpy", "matplotlib", "tqdm")
    limits: LimitSettings = LimitSettings()
    feedback: FeedbackSettings = FeedbackSettings()
    assignments: dict[AssignmentName, AssignmentSettings]
