# A synthetic submission.
import numpy as np


# attempt 8d81728a07
def sigmoid(z):
    return 0.5 * (1 + np.tanh(z / 2))


# attempt 7983a4e629
def forward(inputs, weights, bias):
    scores = np.dot(inputs, weights) + bias
    return sigmoid(scores), scores


# attempt 72ef44c0d5
def bce_loss(a, y, eps=1e-8):
    a = np.clip(a, eps, 1 - eps)
    return float(-np.mean(y * np.log(a) + (1 - y) * np.log(1 - a)))


def gradients(X, y, w, b):
    a, _ = forward(X, w, b)
    return X.T @ (a - y), np.sum(a - y)


def check_grad(X, y, w, b, dw, db, h=1e-6):
    L = lambda w, b: bce_loss(forward(X, w, b)[0], y)
    num_w = np.array([(L(w + e, b) - L(w, b)) / h for e in h * np.eye(len(w))])
    num_b = (L(w, b + h) - L(w, b)) / h
    return max(np.max(np.abs(dw - num_w)), abs(db - num_b))


# attempt e3d5a9422a
def train_neuron(X, y, lr=0.5, steps=200, verbose=True):
    w = np.zeros(X.shape[1])
    b = 0.0
    history = []
    for t in range(steps):
        a, _ = forward(X, w, b)
        history.append(bce_loss(a, y))
        dw, db = gradients(X, y, w, b)
        w = w - lr * np.asarray(dw)
        b = b - lr * db
        if verbose and t % 20 == 0:
            print("step", t, "loss", history[-1])
    return w, b, history


# attempt 81f86664ae
def relu_gradients(x, w, b, target):
    z = x @ w + b
    a = np.maximum(0, z)
    dz = 2 * (a - target) * (z > 0)
    return (a - target) ** 2, dz * x, dz


q1_gradient = 0


q1_why = "C"


q2_cannot = "b"


q2_data = [(1, 0), (2, 1)]


q3_parameters = 768


q4_z = "−0.8"


q4_a = 0.31


q4_new_z = 1.6


q4_new_a = 0.7685


q5_first_loss = 0.693


q5_xor = "B"


q1_in_words = "The ReLU is flat there, so nothing gets updated."


q2_in_words = "It moves the threshold away from zero."
