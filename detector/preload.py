"""What the fork server imports once, so that each child starts in milliseconds and shares it."""

import gc
import os

# Native thread pools defeat the memory cap, and their size is fixed as the libraries load.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

import detector.files
import detector.live.trial
import detector.methods.registry

# LiteRT announces itself on descriptor 2.
with open(os.devnull, "w") as nowhere, open(os.dup(2), "w") as errors:
    os.dup2(nowhere.fileno(), 2)
    try:
        detector.methods.registry.load_method()
    finally:
        os.dup2(errors.fileno(), 2)

gc.freeze()  # A child's collector would touch, and so copy, every page of these objects.
