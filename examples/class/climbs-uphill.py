# A synthetic submission.
import numpy as np


# attempt 81d1e4d0a3
def sigmoid(z):
    z = np.asarray(z, dtype=float)
    e = np.exp(-np.abs(z))
    return np.where(z >= 0, 1 / (1 + e), e / (1 + e))


# attempt 44fe749e67
def forward(X, w, b):
    z = (X * w).sum(axis=1) + b
    a = sigmoid(z)
    return (a, z)


# attempt ea35b7e448
def bce_loss(a, y, eps=1e-8):
    return -np.mean(y * np.log(a + eps) + (1 - y) * np.log(1 - a + eps))


# attempt 941319d424
def gradients(X, y, w, b):
    a, _ = forward(X, w, b)
    error = a - y
    return X.T @ error / len(y), float(np.mean(error))


# attempt bf24491df6
def check_grad(X, y, w, b, dw, db, h=1e-6):
    def loss(w, b):
        z = X @ w + b
        return np.mean(np.logaddexp(0, z) - y * z)

    num_w = np.array([(loss(w + h * e, b) - loss(w - h * e, b)) / (2 * h) for e in np.eye(len(w))])
    num_b = (loss(w, b + h) - loss(w, b - h)) / (2 * h)
    print("dw claimed:", dw, "numeric:", num_w)
    print("db claimed:", db, "numeric:", num_b)
    return max(np.abs(num_w - dw).max(), np.abs(num_b - db))


def train_neuron(X, y, lr=0.5, steps=200, verbose=True):
    w, b, history = np.zeros(X.shape[1]), 0.0, []
    for _ in range(steps):
        history.append(bce_loss(forward(X, w, b)[0], y))
        dw, db = gradients(X, y, w, b)
        w += lr * dw
        b += lr * db
    return w, b, history


# attempt 9a21f267e2
def relu_gradients(x, w, b, target):
    z = sum(xi * wi for xi, wi in zip(x, w)) + b
    a = z if z > 0 else 0.0
    g = 2 * (a - target) if z > 0 else 0.0
    return (a - target) ** 2, [g * xi for xi in x], g


q1_gradient = 0


q1_why = "C"


q2_cannot = "b"


q2_data = [(1, 0), (2, 1)]


q3_parameters = 768


q4_z = "−0.8"


q4_a = 0.31


q4_new_z = 0.8 - 0.7 + 1.5 - 0.4


q4_new_a = 0.7685


q5_first_loss = 0.5


q5_xor = "eb"


q1_in_words = "The ReLU is flat there, so nothing gets updated."


q2_in_words = "It moves the threshold away from zero."
