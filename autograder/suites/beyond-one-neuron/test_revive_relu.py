from inputs import GOAL, ramp_errors, revival

from neuronkit.suite import require, share


def scores(student):
    w, b = student.revive_relu(any_shape=True)
    return revival(*w, b)


def test_starts_alive(student):
    """At the start, the neuron is active on at least one example"""
    require(any(scores(student)[0] > 0), "No score is above zero.")


def test_stays_alive(student):
    """After training, the neuron is still active on at least one example"""
    require(any(scores(student)[-1] > 0), "No score is above zero.")


@share(3)
def test_learns(student):
    """After training, the mean squared error is below 0.05"""
    require(ramp_errors(scores(student)[-1]) < GOAL, "The error does not get that low.")
