from tasks.channels.base import Channel
from tasks.channels.local import LocalChannel

CHANNELS: dict[str, Channel] = {
    "local": LocalChannel(),
}
