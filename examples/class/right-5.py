# A synthetic submission.
import numpy as np


# attempt 7c0316909e
def sigmoid(z):
    return 0.5 * (1 + np.tanh(z / 2))


# attempt 96d4c28c2e
def forward(inputs, weights, bias):
    scores = np.dot(inputs, weights) + bias
    return sigmoid(scores), scores


# attempt 432eae05cf
def bce_loss(a, y, eps=1e-8):
    a = np.clip(a, eps, 1 - eps)
    return float(-np.mean(y * np.log(a) + (1 - y) * np.log(1 - a)))


# attempt 1482c9cbc
def gradients(X, y, w, b):
    m = X.shape[0]
    A, Z = forward(X, w, b)
    dZ = A - y
    dw = (1 / m) * np.dot(X.T, dZ)
    db = (1 / m) * np.sum(dZ)
    return dw, db


# attempt 6b254b0c4e
def check_grad(X, y, w, b, dw, db, h=1e-6):
    def L(w_, b_):
        return bce_loss(forward(X, w_, b_)[0], y)

    dw_num = np.zeros_like(w)
    for i in range(len(w)):
        w_p = w.copy(); w_p[i] += h
        w_m = w.copy(); w_m[i] -= h
        dw_num[i] = (L(w_p, b) - L(w_m, b)) / (2*h)
    db_num = (L(w, b+h) - L(w, b-h)) / (2*h)
    return max(np.max(np.abs(dw - dw_num)), abs(db - db_num))


# attempt 5e88daf401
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


# attempt 909c1caaf7
def relu_gradients(x, w, b, target):
    z = np.dot(w, x) + b
    if z <= 0:
        return target ** 2, np.zeros_like(w), 0.0
    return (z - target) ** 2, 2 * (z - target) * x, 2 * (z - target)


q1_gradient = 0.0


q1_why = "C"


q2_cannot = "B"


q2_data = [(-3.0, 1), (-1.0, 0), (2.0, 0)]


q3_parameters = 768 + 1


q4_z = "−0.8"


q4_a = "0,31"


q4_new_z = 0.8 - 0.7 + 1.5 - 0.4


q4_new_a = 0.77


q5_first_loss = 0.693


q5_xor = "eb"


q1_in_words = "The ReLU is flat there, so nothing gets updated."


q2_in_words = "It moves the threshold away from zero."
