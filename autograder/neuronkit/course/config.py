"""What `grading_config.yml` may hold."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from neuronkit.course.validation import Strict

CONFIG_NAME = "grading_config.yml"
Points = Annotated[float, Field(ge=0, le=10_000)]
AssignmentName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9-]*$")]


class LimitSettings(Strict):
    cpu_seconds: float = Field(5, ge=0.1, le=600)
    memory_mb: int = Field(384, ge=64, le=65_536)
    file_mb: int = Field(16, ge=1, le=1024)


class FeedbackSettings(Strict):
    show: Literal["everything", "score"] = "everything"
    hints: bool = True
    examples: bool = True


class AssignmentSettings(Strict):
    points: dict[str, Points]
    written_points: dict[str, Points] = Field(default_factory=dict)


class Config(Strict):
    format: int = Field(1, ge=1, le=1)
    seed: int = Field(ge=0)
    default_assignment: str
    allowed_imports: tuple[Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")], ...] = ("numpy", "matplotlib", "tqdm")
    limits: LimitSettings = LimitSettings()
    feedback: FeedbackSettings = FeedbackSettings()
    assignments: dict[AssignmentName, AssignmentSettings]

    @field_validator("allowed_imports")
    @classmethod
    def _keep_hidden_material_out(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if "neuronkit" in names:
            raise ValueError("neuronkit holds the solutions, so students may never import it")
        return names
