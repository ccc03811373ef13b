"""Trains the block DNCNN on stills, resuming from its last checkpoint."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from detector.evaluation.manifests import Row
from detector.progress import Track, silently
from detector.training.batches import Batches
from detector.training.network import build_network, to_int8
from detector.training.stills import load_still

PEAK_LEARNING_RATE = 3e-3
CHECKPOINT_EVERY_STEPS = 250
CALIBRATION_BATCHES = 8


def train_stage_one(
    rows: Sequence[Row], steps: int, seed: int, checkpoints: Path, track: Track = silently
) -> bytes:
    """The trained network as an int8 LiteRT model."""
    stills = [load_still(row) for row in track(rows, "Reading stills")]
    batches = Batches(stills, [row.group for row in rows], seed)
    network = _compiled_network(steps, seed)
    # The dropout generators are among the variables, so a resumed run continues exactly.
    state = [variable.value for variable in (*network.variables, *network.optimizer.variables)]
    saver = tf.train.CheckpointManager(tf.train.Checkpoint(state=state), checkpoints, max_to_keep=1)
    saver.restore_or_initialize()
    first = int(network.optimizer.iterations)
    with ThreadPoolExecutor(1) as pool:
        upcoming = pool.submit(batches.at, first)
        for step in track(range(first, steps), "Training stage one"):
            batch, upcoming = upcoming.result(), pool.submit(batches.at, step + 1)
            network.train_on_batch(*batch)
            if (step + 1) % CHECKPOINT_EVERY_STEPS == 0 or step + 1 == steps:
                saver.save()
    calibration = np.concatenate([batches.at(step)[0] for step in range(CALIBRATION_BATCHES)])
    return to_int8(network, list(calibration))


def _compiled_network(steps: int, seed: int) -> keras.Model:
    keras.utils.set_random_seed(seed)
    tf.config.experimental.enable_op_determinism()
    # The graph optimiser rewrites differently from run to run, and so changes the rounding.
    tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})
    network = build_network()
    warmup = steps // 40
    schedule = keras.optimizers.schedules.CosineDecay(
        0.0, steps - warmup, warmup_target=PEAK_LEARNING_RATE, warmup_steps=warmup
    )
    optimizer = keras.optimizers.AdamW(schedule, weight_decay=0.05)
    optimizer.exclude_from_weight_decay(var_names=["bias", "gamma", "beta"])
    optimizer.build(network.trainable_variables)
    loss = keras.losses.BinaryCrossentropy(from_logits=True, label_smoothing=0.004)
    network.compile(optimizer, loss, jit_compile=False)
    return network
