"""The textbook formula made safe, in a class, with the answers written as people type them."""

import numpy as np


class Neuron:
    def __init__(self, w, b):
        self.w, self.b = w, b

    def __call__(self, X):
        z = np.einsum("nd,d->n", X, self.w) + self.b
        return 1 / (1 + np.exp(-np.clip(z, -500, 500))), z


def sigmoid(z):
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-z))


def forward(X, w, b):
    return Neuron(w, b)(X)


def bce_loss(a, y, eps=1e-7):
    a = np.clip(a, eps, 1 - eps)
    print("clipped:", a)
    return -(y @ np.log(a) + (1 - y) @ np.log1p(-a)) / y.size


q1_gradient = np.zeros(2)
q1_why = "(c)"
q2_cannot = ["b"]
q2_data = np.array([[-3, 1], [-2, 1], [-1, 0], [5, 0]])
q3_parameters = "768 + 1"
q4_z = "−0.8"
q4_a = "0,31"
q4_new_z = "z = 1.2"
q4_new_a = 0.77
q5_first_loss = "ln 2"
q5_xor = "e and b"
