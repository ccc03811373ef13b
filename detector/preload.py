"""What the fork server imports once, so that each child starts in milliseconds and shares it."""

import os

# Native thread pools defeat the memory cap, and their size is fixed as the libraries load.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

import detector.files  # noqa: F401
