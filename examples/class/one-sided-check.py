# A synthetic submission.
import numpy as np


# attempt 34c1a624dc
def sigmoid(z):
    return 0.5 * (1 + np.tanh(z / 2))


# attempt a6bd65680c
def forward(X, w, b):
    z = (X * w).sum(axis=1) + b
    a = sigmoid(z)
    return (a, z)


# attempt d87e736d5f
def bce_loss(a, y, eps=1e-8):
    total = 0.0
    for p, label in zip(a, y):
        p = min(max(p, eps), 1 - eps)
        if label == 1:
            total -= np.log(p)
        else:
            total -= np.log(1 - p)
    return total / len(y)


# attempt 7a13a5397f
def gradients(X, y, w, b):
    a, _ = forward(X, w, b)
    dw = np.zeros_like(w)
    db = 0.0
    for i in range(len(y)):
        dw += (a[i] - y[i]) * X[i]
        db += a[i] - y[i]
    return dw / len(y), db / len(y)


def check_grad(X, y, w, b, dw, db, h=1e-6):
    L = lambda w, b: bce_loss(forward(X, w, b)[0], y)
    num_w = np.array([(L(w + e, b) - L(w, b)) / h for e in h * np.eye(len(w))])
    num_b = (L(w, b + h) - L(w, b)) / h
    return max(np.max(np.abs(dw - num_w)), abs(db - num_b))


# attempt a4a1feb624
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


# attempt 9913d5316f
def relu_gradients(x, w, b, target):
    z = np.dot(w, x) + b
    if z <= 0:
        return target ** 2, np.zeros_like(w), 0.0
    return (z - target) ** 2, 2 * (z - target) * x, 2 * (z - target)


q1_gradient = 0.0


q1_why = "C"


q2_cannot = "A"


q2_data = [(-1, 0), (1, 1)]


q3_parameters = 769


q4_z = "−0.8"


q4_a = "0,31"


q4_new_z = 0.8 - 0.7 + 1.5 - 0.4


q4_new_a = 0.77


q5_first_loss = np.log(2)


q5_xor = "B, E"


q1_in_words = "It is dead."


q2_in_words = "It shifts the line."
