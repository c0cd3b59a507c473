"""The model hub: which voices exist, which are on this machine, and how to get the others."""

from anima_models.hub.catalogue import Entry, catalogue, default_voice, find
from anima_models.hub.download import models_folder
from anima_models.hub.progress import Cancelled, Progress
from anima_models.hub.voices import download_size, fetch, is_ready, remove, voice_path

__all__ = [
    "Cancelled",
    "Entry",
    "Progress",
    "catalogue",
    "default_voice",
    "download_size",
    "fetch",
    "find",
    "is_ready",
    "models_folder",
    "remove",
    "voice_path",
]
