# A synthetic submission.
import numpy as np


# attempt 1a0d75985d
def sigmoid(z):
    z = np.asarray(z, dtype=float)
    e = np.exp(-np.abs(z))
    return np.where(z >= 0, 1 / (1 + e), e / (1 + e))


# attempt 91000f49c8
def forward(inputs, weights, bias):
    scores = np.dot(inputs, weights) + bias
    return sigmoid(scores), scores


# attempt 8926b94c7f
def bce_loss(a, y, eps=1e-8):
    total = 0.0
    for p, label in zip(a, y):
        p = min(max(p, eps), 1 - eps)
        if label == 1:
            total -= np.log(p)
        else:
            total -= np.log(1 - p)
    return total / len(y)


# attempt f219f9919c
def gradients(X, y, w, b):
    m = X.shape[0]
    A, Z = forward(X, w, b)
    dZ = A - y
    dw = (1 / m) * np.dot(X.T, dZ)
    db = (1 / m) * np.sum(dZ)
    return dw, db


# attempt 9d5d158a2f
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


# attempt 12068739fa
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


# attempt 35dfd43f37
def relu_gradients(x, w, b, target):
    z = sum(xi * wi for xi, wi in zip(x, w)) + b
    a = z if z > 0 else 0.0
    g = 2 * (a - target) if z > 0 else 0.0
    return (a - target) ** 2, [g * xi for xi in x], g


q1_gradient = 0.0


q1_why = "C"


q2_cannot = "b"


q2_data = [(-3.0, 1), (-1.0, 0), (2.0, 0)]


q3_parameters = 768 + 1


q4_z = "−0.8"


q4_a = 0.31


q4_new_z = 1.2


q4_new_a = 0.7685


q5_first_loss = 0.693


q5_xor = "eb"


q1_in_words = "It is dead."


q2_in_words = "It shifts the line."
