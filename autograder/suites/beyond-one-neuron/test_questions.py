from neuronkit.suite import mark_answer


def test_answer(student, question):
    """Runs once for each number and choice in the solution file."""
    mark_answer(student, question)
