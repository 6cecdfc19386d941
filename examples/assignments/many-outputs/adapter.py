import numpy as np


def indicators(student, y, classes):
    labels = np.floor(7 * y + 0.5).astype(int) % classes
    return student.indicators(labels, classes)
