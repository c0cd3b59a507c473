"""The model hub: which voices exist, which are on this machine, and how to get the others."""

from anima_models.hub.catalogue import Entry, catalogue, find
from anima_models.hub.defaults import STRONGEST, better_voice, default_voice, recommended_voice
from anima_models.hub.download import models_folder
from anima_models.hub.progress import Cancelled, Progress
from anima_models.hub.voices import download_size, fetch, is_ready, is_unfinished, is_untested, remove, voice_path

__all__ = [
    "STRONGEST",
    "Cancelled",
    "Entry",
    "Progress",
    "better_voice",
    "catalogue",
    "default_voice",
    "download_size",
    "fetch",
    "find",
    "is_ready",
    "is_unfinished",
    "is_untested",
    "models_folder",
    "recommended_voice",
    "remove",
    "voice_path",
]
