from tasks.channels.prolific.channel import ProlificChannel

__all__ = ["ProlificChannel"]
