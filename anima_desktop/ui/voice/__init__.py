"""The Voice page: training the voice on its own conversations."""
