"""What a course's nbgrader_config.py calls.

Preprocessors alone would not do. nbgrader decides before it calls any that a renamed notebook or a script is missing
work, and by then it has opened its database five times for the student, which takes longer than grading them.
"""

from nbgrader.apps import api, autogradeapp, exportapp, generateassignmentapp

from neuronkit.integrations.nbgrader.autograde import KitAutograde
from neuronkit.integrations.nbgrader.export import KitCsvExport
from neuronkit.integrations.nbgrader.stubs import KitGenerateAssignment


def install() -> None:
    """Put our subclasses behind the commands and formgrader. No setting of the course's is touched."""
    autogradeapp.Autograde = api.Autograde = KitAutograde
    generateassignmentapp.GenerateAssignment = api.GenerateAssignment = KitGenerateAssignment
    exportapp.ExportApp._plugin_class_default = lambda app: KitCsvExport
