"""Chats from other programs, brought in as dated memories."""
