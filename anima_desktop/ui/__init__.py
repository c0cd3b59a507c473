"""The tray and the window. Widgets draw view models and send commands."""
