"""The training loop that all networks share. It resumes from its last checkpoint, exactly."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf

from detector.progress import Track, silently

CHECKPOINT_EVERY_STEPS = 250


@dataclass(frozen=True)
class Course:
    steps: int
    seed: int
    checkpoints: Path
    track: Track = silently


def fit(
    build: Callable[[], keras.Model],
    batch_at: Callable[[int], tuple[Any, ...]],
    loss: object,
    peak_learning_rate: float,
    course: Course,
    weight_decay: float = 0.05,
) -> keras.Model:
    """`batch_at` gives a step's inputs, targets and weights."""
    keras.utils.set_random_seed(course.seed)
    tf.config.experimental.enable_op_determinism()
    # The graph optimiser rewrites differently from run to run, and so changes the rounding.
    tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})
    network, optimizer = build(), _optimizer(course.steps, peak_learning_rate, weight_decay)
    optimizer.build(network.trainable_variables)
    network.compile(optimizer, loss, jit_compile=False)
    # The dropout generators are among the variables.
    state = [variable.value for variable in (*network.variables, *optimizer.variables)]
    saver = tf.train.CheckpointManager(
        tf.train.Checkpoint(state=state), course.checkpoints, max_to_keep=1
    )
    saver.restore_or_initialize()
    first = int(optimizer.iterations)
    with ThreadPoolExecutor(1) as pool:
        upcoming = pool.submit(batch_at, first)
        for step in course.track(range(first, course.steps), f"Training {network.name}"):
            batch, upcoming = upcoming.result(), pool.submit(batch_at, step + 1)
            network.train_on_batch(*batch)
            if (step + 1) % CHECKPOINT_EVERY_STEPS == 0 or step + 1 == course.steps:
                saver.save()
    return network


def block_loss() -> keras.losses.Loss:
    return keras.losses.BinaryCrossentropy(from_logits=True, label_smoothing=0.004)


def _optimizer(steps: int, peak: float, weight_decay: float) -> keras.optimizers.Optimizer:
    warmup = steps // 40
    schedule = keras.optimizers.schedules.CosineDecay(
        0.0, steps - warmup, warmup_target=peak, warmup_steps=warmup
    )
    optimizer = keras.optimizers.AdamW(schedule, weight_decay=weight_decay)
    optimizer.exclude_from_weight_decay(var_names=["bias", "gamma", "beta"])
    return optimizer
