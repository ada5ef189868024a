# A synthetic submission.
import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(z))


# attempt 641f229dd0
def forward(X, w, b):
    z = X @ w + b
    a = sigmoid(z)
    return a, z


# attempt 50712ea6b3
def bce_loss(a, y, eps=1e-8):
    a = np.clip(a, eps, 1 - eps)
    return -(y @ np.log(a) + (1 - y) @ np.log(1 - a)) / y.size


# attempt ab12926185
def gradients(X, y, w, b):
    m = X.shape[0]
    A, Z = forward(X, w, b)
    dZ = A - y
    dw = (1 / m) * np.dot(X.T, dZ)
    db = (1 / m) * np.sum(dZ)
    return dw, db


# attempt 6d3d9a8079
def check_grad(X, y, w, b, dw, db, h=1e-6):
    def loss(w, b):
        z = X @ w + b
        return np.mean(np.logaddexp(0, z) - y * z)

    num_w = np.array([(loss(w + h * e, b) - loss(w - h * e, b)) / (2 * h) for e in np.eye(len(w))])
    num_b = (loss(w, b + h) - loss(w, b - h)) / (2 * h)
    print("dw claimed:", dw, "numeric:", num_w)
    print("db claimed:", db, "numeric:", num_b)
    return max(np.abs(num_w - dw).max(), np.abs(num_b - db))


# attempt 3612b80aed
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


# attempt 4dab6286cd
def relu_gradients(x, w, b, target):
    z = sum(xi * wi for xi, wi in zip(x, w)) + b
    a = z if z > 0 else 0.0
    g = 2 * (a - target) if z > 0 else 0.0
    return (a - target) ** 2, [g * xi for xi in x], g


q1_gradient = 0


q1_why = "c"


q2_cannot = "A"


q2_data = [(-3.0, 1), (-1.0, 0), (2.0, 0)]


q3_parameters = 769


q4_z = "−0.8"


q4_a = 0.69


q4_new_z = 1.2


q4_new_a = 0.23


q5_first_loss = 0.693


q5_xor = "B, E"


q1_in_words = "It is dead."


q2_in_words = "It shifts the line."
