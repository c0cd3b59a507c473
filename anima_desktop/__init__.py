"""The shell: command line, tray, windows and operating-system duties."""
