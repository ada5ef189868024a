"""`nbgrader generate_assignment`, with our stubs. nbgrader's own would make each unanswered question raise an error."""

from typing import Any

from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions


class KitClearSolutions(ClearSolutions):  # type: ignore[misc]
    def preprocess_cell(self, cell: Any, resources: Any, cell_index: int) -> tuple[Any, Any]:
        if "stub" not in cell.metadata.get("neuronkit", {}):
            return tuple(super().preprocess_cell(cell, resources, cell_index))
        cell.source = cell.metadata.neuronkit.pop("stub")
        return cell, resources


class KitGenerateAssignment(GenerateAssignment):  # type: ignore[misc]
    preprocessors: list[Any]

    def start(self) -> None:
        self.preprocessors = [KitClearSolutions if each is ClearSolutions else each for each in self.preprocessors]
        super().start()
