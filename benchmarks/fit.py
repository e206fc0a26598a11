"""The usual script for labels: load a CSV, fit scikit-learn's DBSCAN, print."""

import sys

import numpy as np
from sklearn.cluster import DBSCAN

points = np.loadtxt(sys.argv[1], delimiter=",")
np.savetxt(sys.stdout, DBSCAN(eps=float(sys.argv[2]), min_samples=5).fit_predict(points), "%d")
