"""From the frame that raises an alarm to real receivers on loopback."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

from benchmarks.footage import Footage
from benchmarks.table import Row
from detector.synthetic.sample import write_sample
from tests.clips import pictures_of
from tests.receivers import Mailbox, Subscriber, Webhooks
from tests.rtsp import CAMERA_PASSWORD, Reel, RtspServer
from tests.server import Server, wait_for
from tests.services import Mosquitto

CAMERAS, OUTAGE_S = 8, 60


def measure(footage: Footage, scratch: Path) -> Iterator[Row]:
    write_sample(clip := scratch / "smoke.mp4")
    write_sample(clear := scratch / "clear.mp4", plumes=[], seconds=6)
    quiet, smoky = (
        Reel.of(scratch / "a", pictures_of(clear)),
        Reel.of(scratch / "b", pictures_of(clip)[75:]),
    )
    with ExitStack() as stack:
        enter = stack.enter_context
        hooks, hanging, mailbox = enter(Webhooks()), enter(Webhooks()), enter(Mailbox())
        mqtt, rtsp, late = (
            enter(Subscriber(enter(Mosquitto()))),
            enter(RtspServer(scratch)),
            Webhooks(),
        )
        hanging.gate.clear()
        (server := enter(Server(scratch))).add_owner()
        site = server.add_site()
        for receiver in hanging, late, hooks, mailbox, mqtt:
            server.add_rule(site, receiver.url, faults=False)
        sources = [rtsp.camera(quiet) for _ in range(CAMERAS)]
        for camera in [server.add_camera(site, own.url, CAMERA_PASSWORD) for own in sources]:
            server.becomes(camera, "watching")
        for source in sources:
            source.reel = smoky
            time.sleep(3)
        wait_for(lambda: len(hooks.calls) == len(mailbox.mails) == len(mqtt.alerts()) == CAMERAS)
        events = server.events(f"site={site}")
        alarms = sorted(datetime.fromisoformat(event["alarm_at"]).timestamp() for event in events)
        for name, arrivals in (
            ("a webhook", [call.at for call in hooks.calls]),
            ("SMTP", [mail.at for mail in mailbox.mails]),
            ("MQTT", [at for at, _ in mqtt.alerts()]),
        ):
            slowest = max(at - alarm for at, alarm in zip(arrivals, alarms, strict=True))
            yield Row(
                f"Alarm to {name}, slowest of {CAMERAS}, beside a receiver that hangs",
                slowest,
                " s",
                2,
            )
        time.sleep(max(0, alarms[-1] + OUTAGE_S - time.time()))
        back_at = time.time()
        enter(late)
        wait_for(lambda: len(late.calls) == CAMERAS)
        yield Row(
            "A receiver that was down for over a minute has them all after",
            time.time() - back_at,
            " s",
        )
