"""What the fork server imports once, so that each child starts in milliseconds and shares it."""

import gc
import os

# Native thread pools defeat the memory cap, and their size is fixed as the libraries load.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

import detector.files
import detector.live.trial  # noqa: F401

gc.freeze()  # A child's collector would touch, and so copy, every page of these objects.
