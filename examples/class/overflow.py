# A synthetic submission.
import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


# attempt 3dce5b2a92
def forward(X, w, b):
    z = (X * w).sum(axis=1) + b
    a = sigmoid(z)
    return (a, z)


# attempt cdbd685167
def bce_loss(a, y, eps=1e-8):
    return -np.mean(y * np.log(a + eps) + (1 - y) * np.log(1 - a + eps))


# attempt 84332dd331
def gradients(X, y, w, b):
    err = sigmoid(X @ w + b) - y
    return np.mean(X * err[:, None], axis=0), np.mean(err)


# attempt bb5b06258e
def check_grad(X, y, w, b, dw, db, h=1e-6):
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


# attempt 7fd56a926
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


# attempt 4278e4b98d
def relu_gradients(x, w, b, target):
    z = np.dot(w, x) + b
    if z <= 0:
        return target ** 2, np.zeros_like(w), 0.0
    return (z - target) ** 2, 2 * (z - target) * x, 2 * (z - target)


q1_gradient = 0.0


q1_why = "c"


q2_cannot = "b"


q2_data = [(-1, 0), (1, 1)]


q3_parameters = 768


q4_z = "−0.8"


q4_a = 0.31


q4_new_z = 0.8 - 0.7 + 1.5 - 0.4


q4_new_a = 0.77


q5_first_loss = np.log(2)


q5_xor = "B, E"


q1_in_words = "It is dead."


q2_in_words = "It moves the threshold away from zero."
