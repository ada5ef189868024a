# A synthetic submission.
import numpy as np


# attempt fd679a44dd
def sigmoid(z):
    out = np.zeros(z.shape)
    for idx in np.ndindex(z.shape):
        if z[idx] >= 0:
            out[idx] = 1 / (1 + np.exp(-z[idx]))
        else:
            out[idx] = np.exp(z[idx]) / (1 + np.exp(z[idx]))
    return out


# attempt fb58f92dea
def forward(X, w, b):
    z = X @ w + b
    a = sigmoid(z)
    return a, z


# attempt d60dec6823
def bce_loss(a, y, eps=1e-8):
    a = np.clip(a, eps, 1 - eps)
    return -(y @ np.log(a) + (1 - y) @ np.log(1 - a)) / y.size


def gradients(X, y, w, b):
    a, _ = forward(X, w, b)
    return X.T @ (a - y), np.sum(a - y)


def check_grad(X, y, w, b, dw, db, h=1e-6):
    L = lambda w, b: bce_loss(forward(X, w, b)[0], y)
    num_w = np.array([(L(w + e, b) - L(w, b)) / h for e in h * np.eye(len(w))])
    num_b = (L(w, b + h) - L(w, b)) / h
    return max(np.max(np.abs(dw - num_w)), abs(db - num_b))


# attempt e1bdaaea00
def train_neuron(X, y, lr=0.5, steps=200, verbose=True):
    w, b = np.zeros(X.shape[1]), 0.0
    history = np.empty(steps)
    for t in range(steps):
        history[t] = bce_loss(forward(X, w, b)[0], y)
        dw, db = gradients(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
    if verbose:
        print("final loss", history[-1])
    return w, b, history


# attempt 6e416e99b0
def relu_gradients(x, w, b, target):
    z = x @ w + b
    a = np.maximum(0, z)
    dz = 2 * (a - target) * (z > 0)
    return (a - target) ** 2, dz * x, dz


q1_gradient = -2


q1_why = "D"


q2_cannot = "b"


q2_data = [(-3.0, 1), (-1.0, 0), (2.0, 0)]


q3_parameters = 768


q4_z = -0.9


q4_a = 0.31


q4_new_z = 0.8 - 0.7 + 1.5 - 0.4


q4_new_a = 0.7685


q5_first_loss = 0.693


q5_xor = "B, E"


q1_in_words = "The ReLU is flat there, so nothing gets updated."


q2_in_words = "It shifts the line."
