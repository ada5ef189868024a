# A synthetic submission.
import numpy as np


# attempt f79304106e
def sigmoid(z):
    z = np.clip(z, -500, 500)
    return 1 / (1 + np.exp(-z))


# attempt af203943f6
def forward(inputs, weights, bias):
    scores = np.dot(inputs, weights) + bias
    return sigmoid(scores), scores


# attempt 4517b4834c
def bce_loss(a, y, eps=1e-8):
    a = np.clip(a, eps, 1 - eps)
    return float(-np.mean(y * np.log(a) + (1 - y) * np.log(1 - a)))


# attempt 66627292f8
def gradients(X, y, w, b):
    err = sigmoid(X @ w + b) - y
    return np.mean(X * err[:, None], axis=0), np.mean(err)


# attempt f46e8cd94e
def check_grad(X, y, w, b, dw, db, h=1e-6):
    theta = np.append(w, b)
    f = lambda t: bce_loss(forward(X, t[:-1], t[-1])[0], y)
    numeric = [(f(theta + e) - f(theta - e)) / (2 * h) for e in h * np.eye(theta.size)]
    return float(np.abs(np.append(dw, db) - numeric).max())


def train_neuron(X, y, lr=0.5, steps=200, verbose=True):
    while True:
        pass


# attempt 8209342ca
def relu_gradients(x, w, b, target):
    z = (w * x).sum() + b
    a = max(0, z)
    loss = (a - target) ** 2
    dL_da = 2 * (a - target)
    da_dz = 1 if z > 0 else 0
    dz_dw = x
    return loss, dL_da * da_dz * dz_dw, dL_da * da_dz


q1_gradient = 0.0


q1_why = "c"


q2_cannot = "A"


q2_data = [(-3.0, 1), (-1.0, 0), (2.0, 0)]


q3_parameters = 769


q4_z = -0.8


q4_a = 0.69


q4_new_z = 1.2


q4_new_a = 0.7685


q5_first_loss = 0.5


q5_xor = "B, E"


q1_in_words = "The ReLU is flat there, so nothing gets updated."


q2_in_words = "It moves the threshold away from zero."
