"""Addresses by make. A substream comes first: it is plenty to detect on, and far cheaper."""

_HIKVISION = "rtsp://{host}:554/Streaming/Channels/"
_DAHUA = "rtsp://{host}:554/cam/realmonitor?channel=1&subtype="
_AXIS = "rtsp://{host}:554/axis-media/media.amp"
_REOLINK_SNAPSHOT = "cmd=Snap&channel=0&user={username}&password={password}"

PRESETS = {
    "Hikvision": {
        "substream": _HIKVISION + "102",
        "main stream": _HIKVISION + "101",
        "snapshots": "http://{host}/ISAPI/Streaming/channels/101/picture",
    },
    "Dahua": {
        "substream": _DAHUA + "1",
        "main stream": _DAHUA + "0",
        "snapshots": "http://{host}/cgi-bin/snapshot.cgi?channel=1",
    },
    "Reolink": {
        "substream": "rtsp://{host}:554/Preview_01_sub",
        "main stream": "rtsp://{host}:554/Preview_01_main",
        "snapshots": "http://{host}/cgi-bin/api.cgi?" + _REOLINK_SNAPSHOT,
    },
    "Axis": {
        "substream": _AXIS + "?resolution=640x360",
        "main stream": _AXIS,
        "snapshots": "http://{host}/axis-cgi/jpg/image.cgi",
    },
}
