# A synthetic submission.
import numpy as np


# attempt b6e5ee4c91
def sigmoid(z):
    z = np.clip(z, -500, 500)
    return 1 / (1 + np.exp(-z))


# attempt 1cbb93c8eb
def forward(X, w, b):
    z = X @ w + b
    a = sigmoid(z)
    return a, z


# attempt 2aee7d0ae2
def bce_loss(a, y, eps=1e-12):
    p = np.minimum(np.maximum(a, eps), 1 - eps)
    total = np.sum(y * np.log(p) + (1 - y) * np.log(1 - p))
    return float(-total / len(y))


# attempt 2f30d0a2b8
def gradients(X, y, w, b):
    a, _ = forward(X, w, b)
    error = a - y
    return X.T @ error / len(y), float(np.mean(error))


def check_gradient(X, y, w, b, dw, db, h=1e-6):
    def loss_at(weights, bias):
        a, _ = forward(X, weights, bias)
        return bce_loss(a, y)

    worst = abs(db - (loss_at(w, b + h) - loss_at(w, b - h)) / (2 * h))
    for i in range(len(w)):
        step = np.zeros(len(w))
        step[i] = h
        numeric = (loss_at(w + step, b) - loss_at(w - step, b)) / (2 * h)
        worst = max(worst, abs(dw[i] - numeric))
    return float(worst)


# attempt 5fd6d106fb
def train_neuron(features, labels, alpha=0.5, epochs=200, show=True):
    weights = np.zeros(len(features[0]))
    bias = 0
    losses = []
    while len(losses) < epochs:
        probs, _ = forward(features, weights, bias)
        losses.append(bce_loss(probs, labels))
        grad_w, grad_b = gradients(features, labels, weights, bias)
        weights -= alpha * grad_w
        bias -= alpha * grad_b
        if show:
            print(len(losses), losses[-1])
    return weights, bias, losses


# attempt 2b71436e1d
def relu_gradients(x, w, b, target):
    z = float(x @ w + b)
    a = max(0.0, z)
    dz = 2 * (a - target) if z > 0 else 0.0
    return (a - target) ** 2, dz * x, dz


q1_gradient = -2


q1_why = "c"


q2_cannot = "B"


q2_data = [(1, 0), (2, 1)]


q3_parameters = 768 + 1


q4_z = "−0.8"


q4_a = 0.69


q4_new_z = 1.2


q4_new_a = 0.7685


q5_first_loss = 0.5


q5_xor = "eb"


q1_in_words = "The ReLU is flat there, so nothing gets updated."


q2_in_words = "It makes the model non-linear."
