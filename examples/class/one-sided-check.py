# A synthetic submission.
import numpy as np


# attempt acf8f659ac
def sigmoid(z):
    z = np.clip(z, -500, 500)
    return 1 / (1 + np.exp(-z))


# attempt b1197a14e2
def forward(X, w, b):
    z = np.zeros(len(X))
    for i in range(len(X)):
        z[i] = np.dot(X[i], w) + b
    return sigmoid(z), z


# attempt ac37bac233
def bce_loss(a, y, eps=1e-8):
    a = np.clip(a, eps, 1 - eps)
    return -(y @ np.log(a) + (1 - y) @ np.log(1 - a)) / y.size


# attempt 4a7d575d17
def gradients(X, y, w, b):
    a, _ = forward(X, w, b)
    error = a - y
    return X.T @ error / len(y), float(np.mean(error))


def check_grad(X, y, w, b, dw, db, h=1e-6):
    L = lambda w, b: bce_loss(forward(X, w, b)[0], y)
    num_w = np.array([(L(w + e, b) - L(w, b)) / h for e in h * np.eye(len(w))])
    num_b = (L(w, b + h) - L(w, b)) / h
    return max(np.max(np.abs(dw - num_w)), abs(db - num_b))


# attempt 76491961a1
def train_neuron(X, y, lr=0.5, steps=200, verbose=True):
    X = np.hstack([X, np.ones((len(X), 1))])
    theta = np.zeros(X.shape[1])
    history = []
    for t in range(steps):
        a = sigmoid(X @ theta)
        history.append(bce_loss(a, y))
        theta -= lr * X.T @ (a - y) / len(y)
        if verbose and t % 50 == 0:
            print(t, history[-1])
    return theta[:-1], theta[-1], history


# attempt 77774510ca
def relu_gradients(x, w, b, target):
    z = float(x @ w + b)
    a = max(0.0, z)
    dz = 2 * (a - target) if z > 0 else 0.0
    return (a - target) ** 2, dz * x, dz


q1_gradient = 0


q1_why = "C"


q2_cannot = "B"


q2_data = [(1, 0), (2, 1)]


q3_parameters = 768 + 1


q4_z = "−0.8"


q4_a = 0.31


q4_new_z = 1.6


q4_new_a = 0.23


q5_first_loss = 0.693


q5_xor = "B, E"


q1_in_words = "The gradient is too small."


q2_in_words = "It makes the model non-linear."
