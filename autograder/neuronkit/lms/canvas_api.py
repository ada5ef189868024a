"""Canvas by its API: one assignment's class, work and grades. Every failure becomes a message that says what to do."""

import os
import re
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError

from neuronkit.model.errors import KitError, UserError

try:
    import requests
    from canvasapi import exceptions
    from canvasapi.paginated_list import PaginatedList
    from canvasapi.requester import Requester
    from canvasapi.upload import Uploader
    from canvasapi.util import combine_kwargs
except ImportError:
    raise UserError('This needs the Canvas extra. Install it with: pip install "neuronkit[canvas]"') from None

TOKEN_VARIABLE = "CANVAS_TOKEN"
WAITS = (1.0, 2.0, 4.0, 8.0, 16.0)  # seconds before each further try
REPLY_SECONDS = 120.0
_RESUME = "Nothing is lost. Run the same command again, and it goes on from here."
_PAGE = re.compile(r"/courses/(\d+)/assignments/(\d+)(?:/.*)?")


class CanvasError(KitError):
    """Canvas could not be reached, or refused."""


class CanvasRefusedError(CanvasError):
    """Canvas refused this one request, and may well take others."""


@dataclass(frozen=True)
class CanvasAddress:
    site: str  # https://host
    course: int
    assignment: int

    @classmethod
    def read(cls, text: str) -> CanvasAddress:
        """From the address of the assignment's page, as a browser shows it."""
        example = "such as https://canvas.example.edu/courses/12/assignments/345"
        try:
            parts = urlsplit(text.strip() if "://" in text else f"https://{text.strip()}")
        except ValueError:
            parts = urlsplit("")
        if not (page := _PAGE.fullmatch(parts.path)) or not parts.hostname or "@" in parts.netloc:
            raise UserError(f"Give the address of the assignment's page in Canvas, {example}.")
        if parts.scheme != "https":
            raise UserError(f"Your token is only ever sent over HTTPS. Give an address {example}.")
        return cls(f"https://{parts.netloc.lower().removesuffix(':443')}", int(page[1]), int(page[2]))

    def __str__(self) -> str:
        return f"{self.site}/courses/{self.course}/assignments/{self.assignment}"


class CanvasAssignment(BaseModel):
    id: int
    name: str
    points_possible: float | None = None
    grading_type: str = "points"
    published: bool = True
    post_manually: bool = False
    anonymize_students: bool = False
    moderated_grading: bool = False
    group_category_id: int | None = None
    grade_group_students_individually: bool | None = False


class CanvasFile(BaseModel):
    id: int
    display_name: str
    size: int | None = None
    url: str | None = None


class CanvasAttempt(BaseModel):
    attempt: int | None = None
    submitted_at: datetime | None = None
    attachments: list[CanvasFile] | None = None


class CanvasComment(BaseModel):
    id: int
    attachments: list[CanvasFile] | None = None


class CanvasSubmission(CanvasAttempt):
    """One student's place in the assignment. There is one even before they hand anything in."""

    user_id: int
    score: float | None = None
    entered_score: float | None = None  # before Canvas's own late deduction
    excused: bool | None = None
    late: bool = False
    late_policy_status: str | None = None
    cached_due_date: datetime | None = None
    posted_at: datetime | None = None
    assignment_visible: bool = True
    submission_history: list[CanvasAttempt] = Field(default_factory=list)
    submission_comments: list[CanvasComment] = Field(default_factory=list)

    @property
    def grade(self) -> float | None:
        return self.score if self.entered_score is None else self.entered_score


class _Enrolment(BaseModel):
    course_section_id: int
    type: str = "StudentEnrollment"


class CanvasUser(BaseModel):
    id: int
    name: str
    sortable_name: str | None = None
    sis_user_id: str | None = None
    login_id: str | None = None
    email: str | None = None
    enrollments: list[_Enrolment] = Field(default_factory=list)


class _Named(BaseModel):
    id: int
    name: str


class _LatePolicy(BaseModel):
    late_submission_deduction_enabled: bool = False
    late_submission_deduction: float | None = None


class _LatePolicyReply(BaseModel):
    late_policy: _LatePolicy


@dataclass(frozen=True)
class CanvasClass:
    """All that Canvas says of one assignment at one time. The mappings are by user id."""

    assignment: CanvasAssignment
    users: list[CanvasUser]
    sections: dict[int, list[str]]
    groups: dict[int, str]
    submissions: dict[int, CanvasSubmission]


def take_token() -> str:
    """The token leaves the environment, so that no process that is started later has it."""
    token = os.environ.pop(TOKEN_VARIABLE, "").strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise UserError(
            f"Put a Canvas access token in the environment variable {TOKEN_VARIABLE}. "
            "Make one in Canvas under Account > Settings > New Access Token."
        )
    return token


class CanvasClient:
    """Its methods may be called from several threads."""

    def __init__(self, address: CanvasAddress, token: str) -> None:
        self.address, self._requester = address, _PatientRequester(address.site, token)
        self._course = f"courses/{address.course}"
        self._assignment = f"{self._course}/assignments/{address.assignment}"

    def read_class(self, *details: str) -> CanvasClass:
        """`details` are what to include with each submission, such as "submission_history"."""
        assignment = self._one(CanvasAssignment, self._assignment)
        if assignment.anonymize_students or assignment.moderated_grading:
            raise UserError(f"{assignment.name} is graded anonymously or with moderation. Use its download instead.")
        students = {"enrollment_type": ["student"], "enrollment_state": ["active", "invited"]}
        users = self._all(CanvasUser, f"{self._course}/users", include=["enrollments"], **students)
        names = {section.id: section.name for section in self._all(_Named, f"{self._course}/sections")}
        sections = {
            user.id: sorted(
                {names[each.course_section_id] for each in user.enrollments if each.course_section_id in names}
            )
            for user in users
        }
        submissions = self._all(CanvasSubmission, f"{self._assignment}/submissions", include=["visibility", *details])
        groups = self._groups(assignment.group_category_id) if assignment.group_category_id else {}
        return CanvasClass(assignment, users, sections, groups, {each.user_id: each for each in submissions})

    def _groups(self, category: int) -> dict[int, str]:
        groups = self._all(_Named, f"group_categories/{category}/groups")
        members = ((group, user) for group in groups for user in self._all(_Named, f"groups/{group.id}/users"))
        return {user.id: f"{group.name} ({group.id})" for group, user in members}

    def deducts_for_lateness(self) -> bool:
        with self._plain_errors():
            try:
                reply = self._requester.request("GET", f"{self._course}/late_policy").json()
            except exceptions.ResourceDoesNotExist:  # the course has no late policy
                return False
            policy = _LatePolicyReply.model_validate(reply).late_policy
        return policy.late_submission_deduction_enabled and policy.late_submission_deduction != 0

    def submission(self, user: int) -> CanvasSubmission:
        return self._one(CanvasSubmission, f"{self._assignment}/submissions/{user}", include=["submission_comments"])

    def download(self, file: CanvasFile) -> bytes:
        url = file.url or ""
        if not url.startswith("https://"):
            raise CanvasRefusedError("Canvas gave no secure address for it")
        with self._plain_errors():  # If Canvas redirects to a file store, `requests` leaves the token behind.
            reply = self._requester.request("GET", _url=url, use_auth=url.startswith(f"{self.address.site}/"))
        if file.size is not None and len(reply.content) != file.size:
            raise CanvasError(f"Canvas sent {len(reply.content)} of {file.size} bytes of file {file.id}. {_RESUME}")
        return bytes(reply.content)

    def upload_for_comment(self, user: int, filename: str, content: bytes) -> int:
        """Returns the file's id. Nobody sees the file until a comment holds it."""
        with tempfile.TemporaryDirectory() as folder, self._plain_errors():
            (path := Path(folder, filename)).write_bytes(content)
            _, reply = Uploader(self._requester, f"{self._assignment}/submissions/{user}/comments/files", path).start()
            return int(reply["id"])

    def update(self, user: int, submission: Mapping[str, str], comment: Mapping[str, object]) -> None:
        """Set a grade and add a comment in one request."""
        with self._plain_errors():
            fields = combine_kwargs(submission=dict(submission), comment=dict(comment))
            self._requester.request("PUT", f"{self._assignment}/submissions/{user}", _kwargs=fields)

    def _one[Reply: BaseModel](self, kind: type[Reply], path: str, **options: object) -> Reply:
        with self._plain_errors():
            return kind.model_validate(self._requester.request("GET", path, _kwargs=combine_kwargs(**options)).json())

    def _all[Reply: BaseModel](self, kind: type[Reply], path: str, **options: object) -> list[Reply]:
        def build(_requester: object, fields: object) -> Reply:
            return kind.model_validate(fields)

        with self._plain_errors():
            return list(PaginatedList(build, self._requester, "GET", path, _kwargs=combine_kwargs(**options)))

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        """No message quotes a request or a reply, since those may hold the token."""
        site = self.address.site
        try:
            yield
        except exceptions.InvalidAccessToken:
            raise CanvasError(
                f"{site} does not accept the token, which may have expired. "
                f"Put a new one in {TOKEN_VARIABLE}. {_RESUME}"
            ) from None
        except (exceptions.Unauthorized, exceptions.Forbidden) as error:
            if _is_throttled(error):
                raise CanvasError(f"Canvas is limiting your requests. Wait a few minutes. {_RESUME}") from None
            raise CanvasRefusedError(f"Canvas does not allow your account to do this in {self.address}") from None
        except exceptions.ResourceDoesNotExist:
            raise CanvasRefusedError(f"Canvas does not have {self.address}, or this part of it") from None
        except exceptions.BadRequest, exceptions.UnprocessableEntity, exceptions.Conflict:
            raise CanvasRefusedError("Canvas refused the request, as it does in a closed grading period") from None
        except exceptions.CanvasException:
            raise CanvasError(f"{site} reported a fault of its own. {_RESUME}") from None
        except requests.exceptions.SSLError:
            raise CanvasError(f"A secure connection to {site} could not be made or kept. {_RESUME}") from None
        except requests.exceptions.InvalidJSONError, ValidationError, ValueError, TypeError, AttributeError, KeyError:
            raise CanvasError(f"{site} did not answer as Canvas does. Check the address. {_RESUME}") from None
        except requests.RequestException, TimeoutError:
            raise CanvasError(f"The connection to {site} failed. {_RESUME}") from None


class _PatientRequester(Requester):  # type: ignore[misc]
    """Tries again when Canvas throttles, and after other passing faults if the request changes nothing."""

    def request(self, method: str, endpoint: str | None = None, **options: Any) -> Any:
        if not (options.get("_url") or "https://").startswith("https://"):
            raise CanvasError("Canvas named a file store without HTTPS, so nothing was sent there.")
        for wait in (*WAITS, None):
            fresh = options | {"_kwargs": list(options.get("_kwargs") or ())}  # canvasapi adds to this list
            try:
                return _within(REPLY_SECONDS, partial(super().request, method, endpoint, **fresh))
            except (exceptions.CanvasException, requests.RequestException) as error:
                is_passing = type(error) is exceptions.CanvasException or isinstance(error, _DROPPED)
                may_repeat = (_is_throttled(error) and "file" not in options) or (is_passing and method == "GET")
                if wait is None or not may_repeat or isinstance(error, requests.exceptions.SSLError):
                    raise
                time.sleep(wait)


_DROPPED = (requests.ConnectionError, requests.exceptions.ChunkedEncodingError)


def _is_throttled(error: Exception) -> bool:
    """Canvas answers 429 or, in older versions, 403 with these words."""
    return isinstance(error, exceptions.Forbidden) and "Rate Limit Exceeded" in str(error)


def _within[Value](seconds: float, call: Callable[[], Value]) -> Value:
    """canvasapi sets no time-out, so a silent connection would be waited on for ever."""
    outcome: Future[Value] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome.result(seconds)
