"""A voice behind an OpenAI-compatible endpoint: Ollama, LM Studio, llama-server or a hosted service."""

from anima_models.voice.remote.voice import RemoteVoice

__all__ = ["RemoteVoice"]
