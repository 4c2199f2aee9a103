from tasks.channels.mturk.channel import MTurkChannel

__all__ = ["MTurkChannel"]
