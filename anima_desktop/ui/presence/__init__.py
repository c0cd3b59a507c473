"""The companion as a drawn figure, in the window and in the tray."""
