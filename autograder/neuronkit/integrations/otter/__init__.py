"""`plugin` serves `otter run`; `container` serves Gradescope and `otter grade`. Both grade the same zip."""

GRADER_FOLDER = "neuronkit_grader"  # under the zip's files/, with the course and the engine in it
